# Models and units for a language that morphgrid has no rules for. Extend it with `language` and `speech`.
lexicon: {kind: graphemic}

acoustic: # Upper limits, for 2 to 20 hours: with less speech, the models stay smaller.
  models:
    mono: {kind: mono, gaussians: 1000, minutes: 40}
    tri1: {kind: deltas, senones: 1000, gaussians: 8000, iterations: 9}
    tri2: {kind: lda_mllt, senones: 2000, gaussians: 15000}
    tri3: {kind: sat, senones: 2000, gaussians: 20000}

units:
  word: {kind: word}
  morfessor: {kind: morfessor}
  sentencepiece: {kind: sentencepiece, size: 8000}

lms:
  kn4: {order: 4}

decoding: {lm_weight: 18, beam: 12, max_active: 2500}

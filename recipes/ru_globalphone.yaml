# GlobalPhone Russian with its standard split. Put your licensed copy in the data folder as globalphone-ru/.
# This recipe has met only other speech in GlobalPhone's layout. Its sizes are usual ones, and were not tuned.
language: ru

speech:
  corpora:
    globalphone: {format: globalphone, dataset: globalphone-ru}

text:
  sources:
    books: {dataset: ruslit} # The prompts are news: add news text if you have it.

features: {cepstra: 13, filters: 23}

acoustic:
  models:
    mono: {kind: mono, gaussians: 1000, minutes: 40}
    tri1: {kind: deltas, senones: 1500, gaussians: 10000}
    tri2: {kind: lda_mllt, senones: 2500, gaussians: 25000}
    tri3: {kind: sat, senones: 3000, gaussians: 40000}

units:
  word: {kind: word}
  syllable: {kind: syllable}
  morpheme: {kind: morpheme}
  sentencepiece: {kind: sentencepiece, size: 16000}

lms:
  kn3: {order: 3}
  kn4: {order: 4}

decoding: {lm_weight: 16, beam: 13, max_active: 3000}

grid:
  - {units: word, lms: kn3}
  - {units: [syllable, morpheme, sentencepiece], lms: kn4}

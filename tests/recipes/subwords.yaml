# What the sub-word study adds, on the small recipe's data.
extends: small.yaml

text:
  selections:
    half: {sources: fortunes, words: 15000}
    spoken: {sources: fortunes, words: 300, transcripts: true}

acoustic:
  models:
    tri4: {kind: lda_mllt, senones: 400, iterations: 3, choose: {mixtures: [1, 4]}}
  decode: tri3

units:
  morpheme: {marks: affix, prefixes: true, first_pass: {prune: 1e-4}}
  bare: {kind: syllable, marks: none, first_pass: {prune: 1e-4}}

lms:
  best: {choose: {smoothing: [good-turing, kneser-ney]}}
  mixed: {text: [half, spoken]}
  sized: {sweep: {size: [9000, 20000]}}

rescoring:
  words: {kind: vocabulary, dictionary: false}

grid:
  - {units: syllable, lms: [kn4, best, mixed, sized]}
  - {units: syllable, lms: kn4, rescoring: [words, words+pos-gnc]}
  - {units: [morpheme, bare], lms: kn3, rescoring: words}

combinations:
  both: {cells: [syllable.kn4.words, morpheme.kn3]}

tables:
  paper: {title: Two systems, rows: {Syl: syllable.best, Mrph: morpheme.kn3}, columns: [lexicon_size, wer]}

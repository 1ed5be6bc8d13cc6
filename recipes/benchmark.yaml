# The grid that docs/performance.md times beside stock Kaldi scripts and SRILM, with models of the same sizes.
extends: demo

text:
  sources:
    fortunes: null
    ruslit: {dataset: ruslit} # 5.9 M words of Russian classics

acoustic:
  models:
    mono: {gaussians: 1000}
    tri1: {senones: 1000, gaussians: 8000}
    tri2: {senones: 1200, gaussians: 10000}

units:
  sentencepiece: {size: 16000}
  morpheme: null
  morfessor: null

lms:
  wb4: null

rescoring:
  pos-gnc: null

grid:
  - {units: word, lms: kn3}
  - {units: [syllable, sentencepiece], lms: kn4}

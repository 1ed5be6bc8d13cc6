# Zablotskiy and Sidorov's comparison of Russian sub-word units, with word baselines and what has come since.
extends: [demo, ../conf/zablotskiy.yaml]

text:
  sources:
    fortunes: null
    ruslit: {dataset: ruslit} # 5.9 M words of Russian classics

acoustic:
  models:
    tri2: # the paper's sweep of senones by Gaussians, scaled to 80 minutes of speech
      gaussians: null
      senones: null
      choose: {senones: [1000, 2000], mixtures: [4, 8]}

units:
  # The paper's future work.
  grapheme: {kind: grapheme, pronounced: true, first_pass: {order: 3, prune: 3e-6}}
  hybrid: {kind: syllable, keep_whole: 10000, pronounced: true}
  unmarked: {kind: syllable, marks: none, dictionary: true, first_pass: {prune: 3e-6}}
  # Beyond it.
  sentencepiece: {size: 16000}
  syllable: null
  morpheme: null
  morfessor: null

lms: # ARPA files of all these would fill 3 GB
  kn3: null
  kn4: {write_arpa: false}
  kn6: {order: 6, write_arpa: false}
  million: {order: 3, size: 1000000, write_arpa: false} # every unit at one number of n-grams
  wb4: null

rescoring:
  words: {kind: vocabulary}
  pos-gnc: null

decoding: {beam: 12, max_active: 2500, lattice_beam: 7.5, nbest: 300}

grid:
  - {units: [word, SylE, SylBE, MrphA, MrphPA, MrphS], lms: paper3}
  - {units: [word, SylBE, MrphA, sentencepiece], lms: million}
  - {units: [SylBE, MrphA, MrphPA, hybrid, unmarked, sentencepiece], lms: kn4, rescoring: words}
  - {units: grapheme, lms: kn6, rescoring: words}

combinations:
  all: {cells: [word.paper3, SylBE.kn4.words, MrphA.kn4.words, hybrid.kn4.words, sentencepiece.kn4.words]}
  three: {cells: [MrphA.kn4.words, hybrid.kn4.words, sentencepiece.kn4.words]}

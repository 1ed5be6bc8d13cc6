# Zablotskiy and Sidorov's comparison of Russian sub-word units, with word baselines and what has come since.
extends: demo

text:
  sources:
    fortunes: null
    ruslit: {dataset: ruslit} # 5.8 M words of Russian classics

features: {cepstra: 13, filters: 40, low_frequency: 130, high_frequency: 6800} # the paper's front end

acoustic:
  models:
    tri2: # the paper's sweep of senones by Gaussians, scaled to 80 minutes of speech
      gaussians: null
      senones: null
      choose: {senones: [1000, 2000], mixtures: [4, 8]}

units:
  # The paper's systems. The first four also spell the 3 M word forms of the dictionary.
  SylE: {kind: syllable, marks: end, dictionary: true}
  SylBE: {kind: syllable, marks: begin-end, dictionary: true}
  MrphA: {kind: morpheme, marks: affix, dictionary: true}
  MrphPA: {kind: morpheme, marks: affix, prefixes: true, dictionary: true}
  MrphS: {kind: morfessor, marks: end}
  # Its future work.
  grapheme: {kind: grapheme, pronounced: true, first_pass: {order: 3, prune: 3e-6}}
  hybrid: {kind: syllable, keep_whole: 10000, pronounced: true}
  unmarked: {kind: syllable, marks: none, dictionary: true, first_pass: {prune: 3e-6}}
  # Beyond it.
  sentencepiece: {size: 16000}
  syllable: null
  morpheme: null
  morfessor: null

lms: # ARPA files of all these would fill 3 GB
  paper3: {order: 3, choose: {smoothing: [kneser-ney, good-turing]}, write_arpa: false}
  kn3: null
  kn4: {write_arpa: false}
  kn6: {order: 6, write_arpa: false}
  million: {order: 3, size: 1000000, write_arpa: false} # every unit at one number of n-grams
  wb4: null

rescoring:
  words: {kind: vocabulary}
  pos-gnc: null

grid:
  - {units: [word, SylE, SylBE, MrphA, MrphPA, MrphS], lms: paper3}
  - {units: [word, SylBE, MrphA, sentencepiece], lms: million}
  - {units: [SylBE, MrphA, MrphPA, hybrid, unmarked, sentencepiece], lms: kn4, rescoring: words}
  - {units: grapheme, lms: kn6, rescoring: words}

combinations:
  all: {cells: [word.paper3, SylBE.kn4.words, MrphA.kn4.words, hybrid.kn4.words, sentencepiece.kn4.words]}

tables:
  zablotskiy-1:
    title: "Speech recognition results for various LMs (Zablotskiy and Sidorov's Table 1)"
    rows:
      SylBE: SylBE.paper3
      SylE: SylE.paper3
      MrphPA: MrphPA.paper3
      MrphA: MrphA.paper3
      MrphS: MrphS.paper3
      Words: word.paper3
    columns: [chosen, lexicon_size, oov, ppl, swer, wer, rtf]

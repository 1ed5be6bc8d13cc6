# The experiment of Zablotskiy and Sidorov, which the recipes ru_subwords and ru_isabase share.

features: {cepstra: 13, filters: 40, low_frequency: 130, high_frequency: 6800}

units: # The first four also spell the 3 M word forms of the dictionary.
  SylE: {kind: syllable, marks: end, dictionary: true}
  SylBE: {kind: syllable, marks: begin-end, dictionary: true}
  MrphA: {kind: morpheme, marks: affix, dictionary: true}
  MrphPA: {kind: morpheme, marks: affix, prefixes: true, dictionary: true}
  MrphS: {kind: morfessor, marks: end}
  word: {kind: word} # The paper has no such baseline.

lms:
  paper3: {order: 3, choose: {smoothing: [kneser-ney, good-turing]}, write_arpa: false}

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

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

published:
  zablotskiy-1:
    source: "S. Zablotskiy and M. Sidorov, Russian Sub-Word Based Speech Recognition Using Pocketsphinx Engine, Table 1"
    data: ISABASE-2, with text from a library and a newspaper
    datasets: isabase
    columns: [lexicon_size, oov, ppl, swer, wer, rtf]
    rows: # The real-time factors are from the paper's text, which does not give them by set.
      dev SylBE: 36k | 0 | 31 | 21.9 | 68.4 | 0.58
      dev SylE: 32k | 0 | 33 | 22.6 | 67.9 | 0.58
      dev MrphPA: 193k | 0.04 | 118 | 26.8 | 55.9 | 0.45
      dev MrphA: 217k | 0.11 | 149 | 47.4 | 89.7 | 0.45
      dev MrphS: 397k | 0 | 166 | 51 | 88.9 | 0.49
      test SylBE: 36k | 0 | 31 | 25.4 | 74.7 | 0.58
      test SylE: 32k | 0 | 33 | 26.7 | 74.4 | 0.58
      test MrphPA: 193k | 0.06 | 118 | 32.9 | 64.7 | 0.45
      test MrphA: 217k | 0.09 | 149 | 51.9 | 92.1 | 0.45
      test MrphS: 397k | 0 | 166 | 53.6 | 95.6 | 0.49

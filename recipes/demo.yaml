# Five kinds of unit on one Russian speaker, with a small text. Both data sets come from Debian.
language: ru

speech:
  corpora:
    festvox: # 620 read sentences: 80 minutes to train on, 20 to tune and test on
      format: festvox
      dataset: festvox-ru
      split:
        train: {first: ru_0001, last: ru_0672}
        dev: {first: ru_0673, last: ru_0731}
        test: {first: ru_0732, last: ru_0844}

text:
  sources:
    fortunes: {format: fortunes, dataset: fortunes-ru} # 0.23 M words of sayings

acoustic:
  models:
    mono: {kind: mono, gaussians: 600, iterations: 12}
    tri1: {kind: deltas, senones: 800, gaussians: 4000, iterations: 9}
    tri2: {kind: lda_mllt, senones: 1200, gaussians: 10000}

units:
  word: {kind: word}
  syllable: {kind: syllable}
  morpheme: {kind: morpheme} # stem + ending
  morfessor: {kind: morfessor}
  sentencepiece: {kind: sentencepiece, size: 4000}

lms:
  kn3: {order: 3, smoothing: kneser-ney}
  kn4: {order: 4, smoothing: kneser-ney}
  wb4: {order: 4, smoothing: witten-bell}

rescoring:
  pos-gnc: {kind: pos, categories: [gender, number, case], order: 3}

grid:
  - {units: word, lms: kn3}
  - {units: [syllable, morpheme, morfessor, sentencepiece], lms: kn4}
  - {units: sentencepiece, lms: wb4}
  - {units: sentencepiece, lms: kn4, rescoring: pos-gnc}

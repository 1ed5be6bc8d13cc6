# Which unit for Russian? Four units on all 9,500 words of festvox-ru, with one text, dictionary and kind of LM.
language: ru

speech:
  corpora:
    festvox: {format: festvox, dataset: festvox-ru, folds: 5}

text:
  sources:
    ruslit: {dataset: ruslit} # 5.9 M words of Russian classics
  transcripts: false # so that all folds share the text, the units and the LMs

acoustic:
  models:
    mono: {kind: mono, gaussians: 600, iterations: 12}
    tri1: {kind: deltas, senones: 800, gaussians: 4000, iterations: 6}
    tri2: {kind: lda_mllt, senones: 1200, gaussians: 10000, iterations: 11}

units: # Each spells the text's words and the dictionary's 3 M word forms.
  word: {kind: word, dictionary: true}
  syllable: {kind: syllable, dictionary: true}
  morpheme: {kind: morpheme, dictionary: true} # stem + ending
  sentencepiece: {kind: sentencepiece, size: 16000, dictionary: true}

lms:
  kn4: {order: 4, write_arpa: false}

decoding: {max_active: 1200}

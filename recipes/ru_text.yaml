# Text alone: five kinds of unit by their bits per character on held-out Russian sayings. No speech is needed.
language: ru

text:
  sources:
    fortunes: {format: fortunes, dataset: fortunes-ru} # 0.23 M words, from Debian

held_out: {dev: 1000, test: 2000} # sentences, drawn from the text

units:
  word: {kind: word}
  syllable: {kind: syllable}
  sentencepiece: {kind: sentencepiece, size: 4000}
  bpe: {kind: bpe, size: 4000}
  grapheme: {kind: grapheme}

lms:
  kn3: {order: 3, smoothing: kneser-ney}
  kn6: {order: 6, smoothing: kneser-ney}

grid:
  - {units: [word, syllable, sentencepiece, bpe], lms: kn3}
  - {units: [syllable, sentencepiece, grapheme], lms: kn6}

# Learning curves: words against SentencePiece, as the text and then the speech grow. See docs/studies.md.
extends: benchmark

text:
  transcripts: false # so that every sample is of RusLit alone
  words: [30000, 200000, 1000000, all]

acoustic:
  hours: [0.15, 0.45, all]

units:
  syllable: null
  sentencepiece: {size: 4000}

grid:
  - {acoustic_models: tri2, units: word, lms: kn3}
  - {acoustic_models: tri2, units: sentencepiece, lms: kn4}
  - {text_words: 1000000, units: word, lms: kn3}
  - {text_words: 1000000, units: sentencepiece, lms: kn4}

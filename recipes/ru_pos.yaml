# Dziadzio et al.'s Table 4 in Russian; then tag, class and grammar models on top of real language models.
extends: [ru_smoothing, ../conf/dziadzio.yaml]

text:
  selections:
    speech: {sources: dialogue, words: 300000} # written dialogue from plays, standing in for transcripts
    text: {sources: written, words: 3000000} # ten times as much, as in the paper
    text-sample: {sources: written, words: speech}

units:
  word: {kind: word, size: 100000}

lms:
  kn3: {order: 3, write_arpa: false}

rescoring:
  class: {kind: class, text: text}
  grammar: {kind: grammar}

grid:
  - {units: loop, lms: none, rescoring: [pos, gnc, grammar]}
  - {units: [word, sentencepiece], lms: kn3, rescoring: [pos-text, gnc-text, class, grammar]}

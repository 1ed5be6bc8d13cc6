# Dziadzio et al.'s Table 4 again: do tags gain more once the N-best lists hold the right words?
extends: [ru_neural, ru_pos]

text:
  sources:
    ruslit: null # It is `written` here.

acoustic:
  models:
    ctc: null
  decode: hybrid

decoding: {nbest: 100}

outside: null
combinations: null

grid:
  - {units: loop, lms: none, rescoring: [pos, gnc]}

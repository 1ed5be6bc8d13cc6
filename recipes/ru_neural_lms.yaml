# Do short units gain more from a neural LM than long ones? Smit et al.'s question, on ru_neural's CTC model.
extends: ru_neural

acoustic:
  models: {mono: null, tri1: null, tri2: null, hybrid: null}
  decode: [ctc]

units:
  grapheme: {kind: grapheme, marks: left, first_pass: {order: 5}}

lms:
  kn8: {order: 8, write_arpa: false}

rescoring: # One network for all, for 3 CPU minutes. A letter costs less, since there are so few.
  nn-letters:
    {kind: neural, unit: grapheme, compare_order: 8,
     width: 128, layers: 2, tokens: 8000000, batch_tokens: 2048, dropout: 0}
  nn-pieces:
    {kind: neural, unit: sentencepiece, compare_order: 4,
     width: 128, layers: 2, tokens: 5000000, batch_tokens: 2048, dropout: 0}
  nn-morphemes:
    {kind: neural, unit: morpheme, compare_order: 4,
     width: 128, layers: 2, tokens: 5000000, batch_tokens: 2048, dropout: 0}

outside: null
combinations: null

grid:
  - {units: grapheme, lms: kn8, rescoring: nn-letters}
  - {units: sentencepiece, lms: kn4, rescoring: nn-pieces}
  - {units: morpheme, lms: kn4, rescoring: nn-morphemes}

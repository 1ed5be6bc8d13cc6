# Zablotskiy and Sidorov's Table 1 again: do the units keep their order under a neural acoustic model?
extends: [ru_neural, ../conf/zablotskiy.yaml]

features: null # those of ru_neural, so that the acoustic models are the same

acoustic:
  models:
    ctc: null
  decode: hybrid

outside: null
combinations: null

grid:
  - {units: [word, SylE, SylBE, MrphA, MrphPA, MrphS], lms: paper3}

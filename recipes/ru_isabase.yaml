# Zablotskiy and Sidorov's own setting. Put your licensed ISABASE-2 in the data folder as isabase/.
# Its files are not publicly described, and this recipe has not met them.
# Set `extension`, `encoding`, `patterns` and the split's folders to suit your copy.
# To use its own phone transcriptions, see "Sidecars" in docs/corpus-formats.md.
extends: ../conf/zablotskiy.yaml
language: ru

speech:
  corpora:
    isabase:
      format: sidecar
      dataset: isabase
      extension: inf
      split: # Sets R and B train. The ten speakers of set T are shared by sentence number: even ones tune.
        dev: {folder: T, ids: '[02468]$'}
        test: {folder: T, ids: '[13579]$'}

text:
  sources:
    ruslit: {dataset: ruslit}

acoustic:
  models:
    mono: {kind: mono, gaussians: 1000, minutes: 40}
    tri1: {kind: deltas, senones: 2000, mixtures: 16} # the paper's model

decoding: {lm_weight: 18, beam: 12, max_active: 2500}

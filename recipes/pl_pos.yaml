# Dziadzio et al. on open Polish speech, and words against sub-words. With 90 sentences, it is a demonstration.
extends: [../conf/nemo_folds.yaml, ../conf/dziadzio.yaml]
language: pl
replicates: 3

text:
  sources:
    novels: {dataset: eltec-pol, format: tei}
    modern: {dataset: kwjp, format: kwjp}
    speech: {dataset: poldracor, format: tei} # written dialogue from plays, standing in for transcripts
  transcripts: false # They would be the other folds' test sentences.
  selections:
    text: {sources: [novels, modern], words: 1100000} # the size of the paper's
    text-sample: {sources: [novels, modern], words: speech}

tagging:
  corpora:
    ud-dev: {dataset: ud, files: pl_*-dev.conllu}
  tagger: {kind: crf, train: ud-dev}

features: {cepstra: 13, filters: 23}

acoustic: # Small models: a fold trains on one hour, but of only 50 sentences.
  models:
    mono: {kind: mono, gaussians: 600, iterations: 12}
    tri1: {kind: lda_mllt, senones: 400, gaussians: 2000, iterations: 9}
    tri2: {kind: sat, senones: 400, gaussians: 3000, iterations: 9}

units: # Both spell all the words of the text.
  word: {kind: word, first_pass: {prune: 3e-6}}
  sentencepiece: {kind: sentencepiece, size: 8000, first_pass: {prune: 3e-6}}

lms:
  kn3: {order: 3, write_arpa: false}

rescoring:
  class: {kind: class, text: text}
  grammar: {kind: grammar}

decoding: {lm_weight: 20, max_active: 800}

grid:
  - {units: loop, lms: none, rescoring: [pos, gnc]}
  - {units: [word, sentencepiece], lms: kn3}
  - {units: sentencepiece, lms: kn3, rescoring: [gnc-text, class, grammar]}

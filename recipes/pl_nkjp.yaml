# Dziadzio et al.'s own setting. Put NKJP 1M in the data folder as nkjp/, and Polish GlobalPhone as globalphone-pl/.
# This recipe has met only small imitations of both.
extends: [pl_globalphone, ../conf/dziadzio.yaml]

text:
  sources:
    nkjp: {dataset: nkjp, format: nkjp}

tagging:
  corpora: # with the tags that NKJP's annotators gave them
    speech: {dataset: nkjp, format: nkjp, channel: speech}
    text: {dataset: nkjp, format: nkjp, channel: text}
    text-sample: {dataset: nkjp, format: nkjp, channel: text, words: speech}
  tagger: {kind: crf, train: [speech, text]}

grid:
  - {units: loop, lms: none, rescoring: [pos, gnc]}
  - {units: word, lms: kn4, rescoring: gnc}

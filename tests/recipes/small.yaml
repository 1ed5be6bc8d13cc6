# Every stage on a third of the demo's speech. Both held-out sets come from the demo's dev set.
extends: demo

speech:
  corpora:
    festvox:
      split:
        train: {first: ru_0001, last: ru_0200}
        dev: {first: ru_0673, last: ru_0685}
        test: {first: ru_0689, last: ru_0700}

text:
  sources:
    fortunes: {files: ["**/ru/life", "**/ru/love", "**/ru/book", "**/ru/knowledge"]}

acoustic:
  models:
    mono: {gaussians: 400, iterations: 10, minutes: 10}
    tri1: {senones: 300, gaussians: 1000, iterations: 4}
    tri2: {senones: 400, gaussians: 1500, iterations: 6}
    tri3: {kind: sat, senones: 500, gaussians: 2500, iterations: 6}

units:
  word: {first_pass: {prune: 1e-4}}
  syllable: {first_pass: {prune: 5e-5}}

decoding: {beam: 10, max_active: 800, nbest: 20}

grid:
  - {units: word, lms: kn3}
  - {units: syllable, lms: [kn4, wb4]}
  - {units: syllable, lms: kn4, rescoring: pos-gnc}

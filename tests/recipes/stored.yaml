# A few minutes of speech through every stage, in keys that all releases know. A test puts the data beside a copy.
language: ru

speech:
  corpora:
    read:
      format: folder
      path: corpus

text:
  sources:
    book: {path: book.txt}

acoustic:
  models:
    mono: {kind: mono, gaussians: 200, iterations: 5}
    tri: {kind: sat, senones: 200, gaussians: 400, iterations: 3}

units:
  syllable: {kind: syllable, first_pass: {prune: 1e-3}}

lms:
  kn3: {order: 3}

rescoring:
  words: {kind: vocabulary}

decoding: {beam: 9, lattice_beam: 4, max_active: 300, nbest: 5}

grid:
  - {units: syllable, lms: kn3, rescoring: words}

# The three kinds that docs/architecture.md adds, on the small recipe's data.
extends: small.yaml

acoustic:
  models:
    quiet: {kind: boosted, factor: 1.5, starts_from: tri1}

units:
  fours: {kind: chunks, letters: 4, first_pass: {prune: 1e-4}}

rescoring:
  long: {kind: length, longest: 7}

grid:
  - {units: fours, lms: kn3, rescoring: long}

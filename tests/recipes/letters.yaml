# The recogniser without audio, on Russian sayings.
language: ru
simulation: {source: sayings, dev: 30, test: 40}
text:
  sources:
    sayings: {format: fortunes, dataset: fortunes-ru}
lexicon: {kind: graphemic}
units:
  word: {kind: word}
  syllable: {kind: syllable}
lms:
  none: {order: 0}
  kn3: {order: 3}
rescoring:
  hc: {kind: grammar, retune: false, sweep: {weight: [-2000]}}
decoding: {lm_weight: 1, lattice_beam: 10, histories: 10}
grid:
  - {units: word, rescoring: hc}
  - {units: syllable, lms: kn3}
tables:
  hc: {title: HC, across: {without: word.none, with: word.kn3}, rows: {"0": "", "-2000": hc--2000}}

# Every other kind of task that recognising speech had in releases 0.1 to 0.3.
extends: stored.yaml

text:
  sources:
    sayings: {format: fortunes, dataset: fortunes-ru, files: ["**/ru/book"]}
  selections:
    few: {sources: sayings, words: 500}

acoustic:
  models:
    tri: {gaussians: null, choose: {mixtures: [1, 2]}}

tagging:
  corpora:
    gold: {path: gold.conllu, words: 300}
  tagger: {kind: hmm, train: gold}

units:
  syllable: {keep_whole: 20}
  morpheme: {kind: morpheme, prefixes: true, dictionary: true, morphs: morphs.tsv, words: words.txt, first_pass: {prune: 1e-3}}
  word: {kind: word, size: 200, first_pass: {prune: 1e-3}}

lms:
  best: {choose: {smoothing: [witten-bell, kneser-ney]}}
  mixed: {text: [book, few], static: true, size: 2000}
  own: {arpa: own.arpa, static: true}

rescoring:
  pos: {kind: pos, text: gold}
  plain: {kind: pos, text: book}
  class: {kind: class}
  grammar: {kind: grammar}

grid:
  - {units: syllable, lms: kn3, rescoring: [words, pos+plain+class+grammar]}
  - {units: morpheme, lms: best}
  - {units: word, lms: [mixed, own]}

combinations:
  both: {cells: [syllable.kn3.words, morpheme.best]}

outside:
  other: {test: other.txt}

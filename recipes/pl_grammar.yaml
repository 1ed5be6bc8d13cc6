# Gajecki and Tadeusiewicz's recogniser without audio, their partial parser, and units compared on text alone.
# Add `--set simulation.exact=true` for the paper's letter-for-letter matching.
language: pl

simulation: {source: modern, dev: 150, test: 400, noise: 0.05}

text:
  sources:
    novels: {dataset: eltec-pol, format: tei}
    modern: {dataset: kwjp, format: kwjp}
  transcripts: false
  selections:
    small: {sources: [novels, modern], words: 58000} # the size of the paper's

lexicon: {kind: graphemic}

units:
  word: {kind: word}
  morpheme: {kind: morpheme}
  syllable: {kind: syllable}

lms:
  none: {order: 0, write_arpa: false}
  small: {text: small, write_arpa: false}
  large: {write_arpa: false}

rescoring: # CA and CC are tuned first and then kept, as in the paper. HC = 0 is the cell without rescoring.
  hc: {kind: grammar, retune: false, sweep: {weight: [-2000, -10, 1, 10, 100, 1000]}}
  tuned: {kind: grammar, retune: false}

decoding: {lm_weight: 1, lattice_beam: 10, histories: 10}

grid:
  - {units: word, rescoring: [hc, tuned]}
  - {units: [morpheme, syllable], lms: large}

tables:
  gajecki-1:
    title: "Word error rate for different weights HC (Gajecki and Tadeusiewicz's Table 1)"
    across: {no trigram: word.none, small trigram: word.small, large trigram: word.large}
    rows: {"-2000": hc--2000, "-10": hc--10, "0": "", "1": hc-1, "10": hc-10, "100": hc-100, "1000": hc-1000, tuned: tuned}

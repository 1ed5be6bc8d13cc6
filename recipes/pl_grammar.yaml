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

published:
  gajecki-1:
    source: "L. Gajecki and R. Tadeusiewicz, Modeling of Polish language for Large Vocabulary Continuous Speech Recognition,
      Table 1"
    data: 12 sentences of the IPI PAN corpus, on which it also tuned
    columns: [no trigram wer, small trigram wer]
    rows:
      test -2000: 78.7 | 80
      test 0: 77.5 | 77.5
      test 1: 77.5 |
      test 10: 77.5 | 79.3
      test 100: 77.5 | 85
      test 1000: 79.3 | 86.8

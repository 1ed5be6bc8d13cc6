# Which unit helps a neural recogniser? A GMM, a hybrid and a CTC model, on one speaker and on 48 new ones.
extends: demo

speech:
  corpora:
    voices: # Common Voice, for testing only
      format: commonvoice
      dataset: cv-sample
      folder: ru
      split:
        test_voices: {}

text:
  sources:
    fortunes: null
    ruslit: {dataset: ruslit} # 5.8 M words of Russian classics

acoustic:
  models:
    hybrid: {kind: hybrid, encoder: openai/whisper-small}
    ctc: {kind: ctc, encoder: openai/whisper-small}
  decode: [tri2, hybrid, ctc]

units:
  morpheme: {marks: affix, dictionary: true} # Zablotskiy and Sidorov's MrphA
  sentencepiece: {size: 16000}
  syllable: null
  morfessor: null

lms:
  kn3: {write_arpa: false}
  kn4: {write_arpa: false}
  wb4: null

rescoring:
  words: {kind: vocabulary}
  pos-gnc: null

decoding: {beam: 12, max_active: 2500, lattice_beam: 7.5, nbest: 300}

grid:
  - {units: word, lms: kn3}
  - {units: [morpheme, sentencepiece], lms: kn4, rescoring: words}

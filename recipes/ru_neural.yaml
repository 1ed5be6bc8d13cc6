# Which unit helps a neural recogniser? A GMM, a hybrid and a CTC model, on one speaker and on 48 new ones.
# Then a neural LM, Whisper's decoder, and a combination with Whisper itself.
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
    ruslit: {dataset: ruslit} # 5.9 M words of Russian classics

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
  words: {kind: vocabulary, tuning: smooth} # as the neural ones are, so that dev favours none
  nnlm: {kind: neural, epochs: 1.8, learning_rate: 0.012, dropout: 0, compare_order: 4}
  attention: {kind: attention, model: openai/whisper-small}
  pos-gnc: null

outside:
  whisper: {model: openai/whisper-small}

decoding: {beam: 12, max_active: 2500, lattice_beam: 7.5, nbest: 300}

grid:
  - {units: word, lms: kn3}
  - {units: [morpheme, sentencepiece], lms: kn4, rescoring: words}
  - {units: morpheme, lms: kn4, rescoring: words+nnlm}
  - {acoustic_models: ctc, units: sentencepiece, lms: kn4, rescoring: words+nnlm}
  - {acoustic_models: [hybrid, ctc], units: morpheme, lms: kn4, rescoring: words+nnlm+attention}

combinations:
  all:
    cells: [ctc.morpheme.kn4.words+nnlm, hybrid.morpheme.kn4.words+nnlm, tri2.morpheme.kn4.words+nnlm, outside.whisper]
    rescoring: attention

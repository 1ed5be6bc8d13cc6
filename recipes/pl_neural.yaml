# Polish on unseen speakers and free text: train on nEMO's acted sentences, and test on Common Voice.
language: pl

speech:
  corpora:
    nemo: # 9 speakers who all read the same 90 sentences. An id ends with its sentence's number.
      format: table
      dataset: nemo
      split: # Dev shares no speaker and no sentence with train.
        train: {speakers: [EB0, IC0, KD0, KS0, SM0, TP0, WR0], ids: '_(1[6-9]|[2-8]\d|90)$'}
        dev: {speakers: [MK0, MP0], ids: '_(neutral|anger|sadness)_(\d|1[0-5])$'}
    voices: # 68 speakers
      format: commonvoice
      dataset: cv-sample
      folder: pl
      split:
        test: {}

text:
  sources:
    novels: {dataset: eltec-pol, format: tei}
    modern: {dataset: kwjp, format: kwjp}

features: {cepstra: 13, filters: 23}

acoustic: # Small trees, since the two hours hold only 75 sentences.
  models:
    mono: {kind: mono, gaussians: 600, iterations: 12}
    tri1: {kind: lda_mllt, senones: 400, gaussians: 2000, iterations: 9}
    tri2: {kind: sat, senones: 400, gaussians: 3000, iterations: 9}
    hybrid: {kind: hybrid, encoder: openai/whisper-small}
  decode: [tri2, hybrid]

units:
  word: {kind: word, first_pass: {prune: 3e-6}}
  sentencepiece: {kind: sentencepiece, size: 16000, first_pass: {prune: 3e-6}}

lms:
  kn3: {order: 3, write_arpa: false}
  kn4: {order: 4, write_arpa: false}

rescoring:
  words: {kind: vocabulary}

decoding: {lm_weight: 20, beam: 12, max_active: 2500, lattice_beam: 7.5}

grid:
  - {units: word, lms: kn3}
  - {units: sentencepiece, lms: kn4, rescoring: words}

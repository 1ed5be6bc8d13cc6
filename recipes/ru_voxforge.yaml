# New speakers, 15 hours of training speech, and speaker adaptation. The corpus comes as 8 kHz features.
language: ru

speech:
  corpora:
    voxforge: {format: kaldi, dataset: voxforge-ru} # 472 speakers to train on, 2 to tune and 3 to test on

text:
  sources:
    # Two of the held-out speakers read Dead Souls. It is found, and left out: see text/all/leaks.tsv.
    ruslit: {dataset: ruslit}

acoustic:
  models:
    mono: {kind: mono, gaussians: 1000, minutes: 40}
    tri1: {kind: deltas, senones: 1500, gaussians: 6000, iterations: 6}
    tri2: {kind: lda_mllt, senones: 2000, gaussians: 20000, iterations: 10}
    tri3: {kind: sat, senones: 2000, gaussians: 20000, iterations: 10} # tri2's size, so only adaptation differs
    hybrid: # No encoder, since the corpus has no audio.
      {kind: hybrid, adapted: true, epochs: 5, batch_seconds: 80, time_masking: 0, learning_rate: 0.003,
       optimizer: muon, distortion: 1, prior_scale: 0.8}
  decode: [tri2, tri3, hybrid]

units:
  word: {kind: word}
  syllable: {kind: syllable}
  morpheme: {kind: morpheme}

lms:
  kn3: {order: 3, write_arpa: false}
  kn4: {order: 4, write_arpa: false}

decoding: {lm_weight: 16, beam: 13, lattice_beam: 6}

grid:
  - {acoustic_models: [tri3, hybrid], units: word, lms: kn3}
  - {acoustic_models: tri3, units: syllable, lms: kn4}
  - {acoustic_models: [tri2, tri3], units: morpheme, lms: kn4}

# Networks over the smallest Whisper's encoder, beside the GMM that they start from.
extends: small.yaml

acoustic:
  models:
    tri3: null
    hybrid: {kind: hybrid, encoder: openai/whisper-tiny, perturbed_copies: 0, width: 192, blocks: 2, epochs: 4}
    ctc: {kind: ctc, encoder: openai/whisper-tiny, perturbed_copies: 0, width: 192, blocks: 2, epochs: 4, batch_seconds: 10}
  decode: [tri2, hybrid, ctc]

grid:
  - {units: syllable, lms: kn4}

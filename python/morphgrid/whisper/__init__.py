"""Running Whisper: its encoder, a beam search, and the scoring of given hypotheses."""

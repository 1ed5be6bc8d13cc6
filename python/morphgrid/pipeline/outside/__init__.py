"""Other recognisers: their hypotheses, their N-best lists, and Whisper."""

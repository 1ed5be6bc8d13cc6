"""What Whisper as an outside recogniser shares with the rescoring `attention`."""

"""Stages 0 to 3: data sets, speech, text, pronunciations and features."""

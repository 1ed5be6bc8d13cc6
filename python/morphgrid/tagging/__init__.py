"""Trainable taggers, their evaluation, and the comparison of corpora by their tags."""

"""Counting errors, tuning weights and testing differences."""

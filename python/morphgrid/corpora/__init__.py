"""Readers of speech and text corpora, one module per format."""

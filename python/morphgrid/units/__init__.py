"""Language-model units: cutting words, marking boundaries, and the lexicon that joins them to phones."""

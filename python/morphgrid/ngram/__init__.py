"""N-gram language models: counts, smoothing, mixing, pruning, ARPA files and queries."""

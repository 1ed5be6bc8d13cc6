"""Decoding graphs: expanding the phones of lexicon ∘ grammar into context-dependent HMMs."""

"""Lattices and N-best lists: reading, rescoring and searching them."""

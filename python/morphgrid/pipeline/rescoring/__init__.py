"""Stage 9: N-best lists, and the models that rescore them."""

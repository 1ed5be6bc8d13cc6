"""Stage 9: N-best lists, and the models that rank them anew."""

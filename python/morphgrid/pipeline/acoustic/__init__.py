"""Stage 4: acoustic models, each with its first pass."""

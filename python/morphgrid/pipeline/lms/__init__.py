"""Stage 6: n-gram models over units."""

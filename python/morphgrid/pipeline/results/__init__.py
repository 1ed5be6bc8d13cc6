"""Stage 10: scores, the ranking and the report."""

"""The work on acoustic models that is done in Python: estimation, alignment, reuse and export."""

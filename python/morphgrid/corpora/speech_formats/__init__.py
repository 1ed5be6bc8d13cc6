"""One module per layout of a speech corpus, and what they share."""

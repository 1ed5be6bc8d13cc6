"""One module per format of text or tagged text, and what they share."""

"""Compare language-model units for speech recognition in highly inflected languages."""

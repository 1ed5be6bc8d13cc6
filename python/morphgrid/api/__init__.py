"""The functions that Python users call, and that the commands call too."""

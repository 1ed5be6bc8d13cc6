"""An experiment folder: running a recipe in it, and putting a finished one to use."""

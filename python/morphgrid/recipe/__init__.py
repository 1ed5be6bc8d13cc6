"""A recipe as a whole: loading it, checking its sections against each other, and the grid's cells."""

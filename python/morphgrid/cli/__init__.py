"""The commands. They parse options and print; the work is elsewhere."""

"""Stages 7 to 9: what the two passes of every acoustic model share."""

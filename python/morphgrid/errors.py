"""Failures that are shown as a message, without a traceback."""

from collections.abc import Collection
from difflib import get_close_matches


class MorphgridError(Exception):
    """Something failed, and the message says what."""

    exit_status = 1


class UserError(MorphgridError):
    """The user can mend this: the message names the place, the cause and what to do."""

    exit_status = 2


def nearest(name: object, names: Collection[str]) -> str:
    """Return the end of a message about a wrong name: the likeliest right one, and all that are valid."""
    close = get_close_matches(str(name).lower(), names, n=1, cutoff=0)
    return f"Did you mean '{close[0]}'? Valid: {', '.join(names)}." if close else "None is defined."

"""Failures that are shown as a message, without a traceback."""

import re
from collections.abc import Collection

_MOST_LISTED, _EXAMPLES = 30, 5
_MOST_SLIPS = 2
_SHORTEST_PART = 3


class MorphgridError(Exception):
    """Something failed, and the message says what."""

    exit_status = 1


class UserError(MorphgridError):
    """The user can mend this: the message names the place, the cause and what to do."""

    exit_status = 2


def nearest(name: object, names: Collection[str]) -> str:
    """Return the end of a message about a wrong name: the right one if any is close, and the valid ones."""
    if not names:
        return "None is defined."
    if len(names) <= _MOST_LISTED:
        valid = f"Valid: {', '.join(names)}."
    else:
        valid = f"There are {len(names):,} valid names, such as {', '.join(list(names)[:_EXAMPLES])}."
    meant = close_name(str(name), names)
    return valid if meant is None else f"Did you mean '{meant}'? {valid}"


def close_name(name: str, names: Collection[str]) -> str | None:
    """Return the one of `names` that was mistyped or shortened to give `name`, if there is one.

    A slip is a letter that is wrong, missing, added or swapped with the next. One in three letters may slip.
    A shortened name is the start of the right one, or of a part of it: word.kn3 for tri3.word.kn3.
    """
    from rapidfuzz.distance import OSA

    def folded(text: str) -> str:
        return re.sub("[_ ]", "-", text.lower())

    def is_close(own: str) -> bool:
        is_part = len(wrong) >= _SHORTEST_PART and re.search(f"(^|[-./]){re.escape(wrong)}", folded(own))
        return bool(is_part) or slips[own] <= min(_MOST_SLIPS, max(len(wrong), len(own)) // 3)

    wrong = folded(name)
    slips = {own: OSA.distance(wrong, folded(own)) for own in names}
    return min(filter(is_close, names), key=slips.__getitem__, default=None)

"""Failures that are shown as a message, without a traceback."""

import re
from collections.abc import Collection

_MAX_LISTED, _EXAMPLES = 30, 5
_MAX_TYPOS = 2
_SHORTEST_PART = 3


class MorphgridError(Exception):
    """A failure whose message explains it, so that no traceback is needed."""

    exit_status = 1


class UserError(MorphgridError):
    """A mistake that the user can correct. The message names the place, the cause and what to do."""

    exit_status = 2


def nearest(name: object, names: Collection[str]) -> str:
    """Return the end of a message about an unknown name: the name probably meant, and the valid ones."""
    if not names:
        return "None is defined."
    if len(names) <= _MAX_LISTED:
        valid = f"Valid: {', '.join(names)}."
    else:
        valid = f"There are {len(names):,} valid names, such as {', '.join(list(names)[:_EXAMPLES])}."
    meant = close_name(str(name), names)
    return valid if meant is None else f"Did you mean '{meant}'? {valid}"


def close_name(name: str, names: Collection[str]) -> str | None:
    """Return the one of `names` that was mistyped or shortened to give `name`, or None.

    A typo is a letter that is wrong, missing, added or swapped with the next. One typo is allowed for every
    three letters, and two at most. A shortened name is the start of the right one, or of a part of it:
    word.kn3 for tri3.word.kn3.
    """
    from rapidfuzz.distance import OSA

    def folded(text: str) -> str:
        return re.sub("[_ ]", "-", text.lower())

    def is_close(valid: str) -> bool:
        is_part = len(wrong) >= _SHORTEST_PART and re.search(f"(^|[-./]){re.escape(wrong)}", folded(valid))
        return bool(is_part) or typos[valid] <= min(_MAX_TYPOS, max(len(wrong), len(valid)) // 3)

    wrong = folded(name)
    typos = {valid: OSA.distance(wrong, folded(valid)) for valid in names}
    return min(filter(is_close, names), key=typos.__getitem__, default=None)

"""Boundary marks: how a unit's token shows its place in the word (Smit, Virpioja and Kurimo, 2017)."""

from functools import cache
from typing import NamedTuple

WORD_TAG = "<w>"
EDGE, INSIDE = 0, 1
Place = tuple[int, int]
"""Where a unit starts and where it ends: at the edge of a word, or inside."""


class Token(NamedTuple):
    symbol: str
    spelling: str
    """Its letters, with a space where it proves a word boundary. Spellings concatenate to the text."""
    places: tuple[Place, ...]
    """Every place that its marks permit."""


class _Marking(NamedTuple):
    """The marks that stand before and after a unit, by whether that side is inside a word."""

    before: str = ""
    after: str = ""


_MARKINGS = {
    "tag": _Marking(),  # <w> ко ро ва <w>
    "left": _Marking(before="+"),  # ко +ро +ва
    "right": _Marking(after="+"),  # ко+ ро+ ва
    "both": _Marking("+", "+"),  # ко+ +ро+ +ва
}


@cache
def mark(marks: str, letters: str, place: Place) -> Token:
    marking, (start, end) = _MARKINGS[marks], place
    symbol = marking.before * start + letters + marking.after * end
    # One space to a word, so that a word penalty can be charged by the token.
    spelling = letters
    if marking.after:
        spelling += " " * (end == EDGE)
    elif marking.before:
        spelling = " " * (start == EDGE) + letters
    starts = (start,) if marking.before else (EDGE, INSIDE)
    ends = (end,) if marking.after else (EDGE, INSIDE)
    return Token(symbol, spelling, tuple((a, b) for a in starts for b in ends))


def places(count: int) -> list[Place]:
    """The places of a word's pieces."""
    return [(EDGE if i == 0 else INSIDE, EDGE if i == count - 1 else INSIDE) for i in range(count)]


def separator(marks: str) -> list[str]:
    """The tokens that open a sentence and follow each word."""
    return [WORD_TAG] if marks == "tag" else []

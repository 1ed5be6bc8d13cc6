"""Boundary marks: how a unit's token shows its place in the word.

`both`, `left`, `right` and `tag` are those of Smit, Virpioja and Kurimo (2017); `end`, `begin-end` and
`affix` are those of Zablotskiy and Sidorov.
"""

from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from morphgrid.units.settings import Marking

WORD_TAG = "<w>"
EDGE, INSIDE, AFTER_PREFIX = 0, 1, 2
Place = tuple[int, int]
"""Where a unit starts and where it ends."""


class Token(NamedTuple):
    symbol: str
    spelling: str
    """Its letters, with a space where its marks imply a word boundary. Joined spellings give the text."""
    places: tuple[Place, ...]
    """Every place that its marks permit."""


# For each marking, two pairs of templates: for a word's first piece and any later one, and for its last piece
# and any earlier one. If a pair is equal, the token does not show that side of its place.
_TEMPLATES = {
    "both": (("%s", "+%s"), ("%s", "%s+")),  # ко+ +ро+ +ва
    "left": (("%s", "+%s"), ("%s", "%s")),  # ко +ро +ва
    "right": (("%s", "%s"), ("%s", "%s+")),  # ко+ ро+ ва
    "tag": (("%s", "%s"), ("%s", "%s")),  # <w> ко ро ва <w>
    "none": (("%s", "%s"), ("%s", "%s")),  # ко ро ва
    "end": (("%s", "%s"), ("%s_e", "%s")),  # ко ро ва_e
    "begin-end": (("%s_b", "%s"), ("%s_e", "%s")),  # ко_b ро ва_e
}
# The symbol, spelling, possible starts and possible ends of each kind of morph, as in при+ ход +ит. Directly
# after a prefix, a spelling loses its space: see `inventory._prefix_relabelling`.
_AFFIXES = {
    "prefix": ("%s+", " %s", (EDGE, AFTER_PREFIX), (AFTER_PREFIX,)),
    "stem": ("%s", " %s", (EDGE, AFTER_PREFIX), (EDGE, INSIDE)),
    "ending": ("+%s", "%s", (INSIDE,), (EDGE,)),
}


class Marker(dict[str, tuple[Token, Place]]):
    """Maps a piece, as `units.pieces` writes it, to its token and the place where it stood in its word."""

    def __init__(self, marking: Marking) -> None:
        self.marking, self._templates = marking, templates(marking.marks)

    def __missing__(self, piece: str) -> tuple[Token, Place]:
        letters, kind, edges, *sound = piece.split(" ", 3)
        (symbol, spelling, places), place = self._templates[kind, edges]
        name = f"{letters}/{''.join(sound).replace(' ', '.')}" if self.marking.pronounced else letters
        found = self[piece] = Token(symbol % name, spelling % letters, places), place
        return found

    def symbols(self, cut: Iterable[str]) -> list[str]:
        """Return the symbols of a word's pieces."""
        return [self[piece][0].symbol for piece in cut]


def templates(marks: str) -> dict[tuple[str, str], tuple[Token, Place]]:
    """Return the token template and the place for each kind of morph and its first and last flags."""
    shapes = product(_AFFIXES, (False, True), (False, True))
    return {(kind, f"{first:d}{last:d}"): _template(marks, kind, first, last) for kind, first, last in shapes}


def _template(marks: str, kind: str, first: bool, last: bool) -> tuple[Token, Place]:
    affixes = marks == "affix"
    start = EDGE if first else AFTER_PREFIX if affixes and kind != "ending" else INSIDE
    end = EDGE if last else AFTER_PREFIX if affixes and kind == "prefix" else INSIDE
    starts: tuple[int, ...]
    ends: tuple[int, ...]
    if affixes:
        symbol, spelling, starts, ends = _AFFIXES[kind]
        return Token(symbol, spelling, tuple(product(starts, ends))), (start, end)
    before, after = _TEMPLATES[marks]
    knows_start, knows_end = before[0] != before[1], after[0] != after[1]
    starts, ends = (start,) if knows_start else (EDGE, INSIDE), (end,) if knows_end else (EDGE, INSIDE)
    # Each word gets exactly one space, so that the word penalty can be charged to one of its tokens.
    spelling = "%s" + " " * last if knows_end else " " * (knows_start and first) + "%s"
    return Token(after[end] % before[start], spelling, tuple(product(starts, ends))), (start, end)


def separator(marking: Marking) -> list[str]:
    """Return the tokens that open a sentence and follow each word."""
    return [WORD_TAG] if marking.marks == "tag" else []

"""Boundary marks: how a unit's token shows its place in the word.

`both`, `left`, `right` and `tag` are those of Smit, Virpioja and Kurimo (2017); `end`, `begin-end` and
`affix` are those of Zablotskiy and Sidorov.
"""

from itertools import product
from typing import NamedTuple

from morphgrid.units.pieces import Piece
from morphgrid.units.settings import Marking

WORD_TAG = "<w>"
EDGE, INSIDE, AFTER_PREFIX = 0, 1, 2
Place = tuple[int, int]
"""Where a unit starts and where it ends."""


class Token(NamedTuple):
    symbol: str
    spelling: str
    """Its letters, with a space where it proves a word boundary. Spellings concatenate to the text."""
    places: tuple[Place, ...]
    """Every place that its marks permit."""


# The templates for a word's first piece and for a later one; then for its last and for an earlier one.
# Where a pair is alike, the token does not know that side of its place.
_TEMPLATES = {
    "both": (("{}", "+{}"), ("{}", "{}+")),  # ко+ +ро+ +ва
    "left": (("{}", "+{}"), ("{}", "{}")),  # ко +ро +ва
    "right": (("{}", "{}"), ("{}", "{}+")),  # ко+ ро+ ва
    "tag": (("{}", "{}"), ("{}", "{}")),  # <w> ко ро ва <w>
    "none": (("{}", "{}"), ("{}", "{}")),  # ко ро ва
    "end": (("{}", "{}"), ("{}_e", "{}")),  # ко ро ва_e
    "begin-end": (("{}_b", "{}"), ("{}_e", "{}")),  # ко_b ро ва_e
}
# при+ ход +ит: the symbol, the spelling, the starts and the ends. Directly after a prefix, a spelling
# loses its space: see `inventory._prefix_relabelling`.
_AFFIXES = {
    "prefix": ("{}+", " {}", (EDGE, AFTER_PREFIX), (AFTER_PREFIX,)),
    "stem": ("{}", " {}", (EDGE, AFTER_PREFIX), (EDGE, INSIDE)),
    "ending": ("+{}", "{}", (INSIDE,), (EDGE,)),
}


def mark(marking: Marking, piece: Piece) -> Token:
    name = f"{piece.letters}/{'.'.join(piece.sound)}" if marking.pronounced else piece.letters
    starts: tuple[int, ...]
    ends: tuple[int, ...]
    if marking.marks == "affix":
        symbol, spelling, starts, ends = _AFFIXES[piece.kind]
        return Token(symbol.format(name), spelling.format(piece.letters), tuple(product(starts, ends)))
    (before, after), (start, end) = _TEMPLATES[marking.marks], place(marking, piece)
    knows_start, knows_end = before[0] != before[1], after[0] != after[1]
    starts, ends = (start,) if knows_start else (EDGE, INSIDE), (end,) if knows_end else (EDGE, INSIDE)
    # One space to a word, so that a word penalty can be charged by the token.
    if knows_end:
        spelling = piece.letters + " " * piece.last
    else:
        spelling = " " * (knows_start and piece.first) + piece.letters
    return Token(after[end].format(before[start].format(name)), spelling, tuple(product(starts, ends)))


def place(marking: Marking, piece: Piece) -> Place:
    affixes = marking.marks == "affix"
    start = EDGE if piece.first else AFTER_PREFIX if affixes and piece.kind != "ending" else INSIDE
    end = EDGE if piece.last else AFTER_PREFIX if affixes and piece.kind == "prefix" else INSIDE
    return start, end


def separator(marking: Marking) -> list[str]:
    """Return the tokens that open a sentence and follow each word."""
    return [WORD_TAG] if marking.marks == "tag" else []

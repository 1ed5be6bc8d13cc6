"""The pieces of words and their phones, before any boundary marks are added.

A piece's phones are sliced from its word's, so they always concatenate to the whole word's.

A vocabulary has millions of pieces, so each is held as one string, just as in the files. The string has the
letters, the kind of morph, two flags for being first and last in the word, and the phones in the word's
likeliest pronunciation. The ко of корова is "ко stem 10 k a0".
"""

from collections.abc import Collection, Sequence
from itertools import chain, product
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from morphgrid.arrays import Floats, Ints, offsets, ranks, spans
from morphgrid.languages.base import Morph

_KINDS = {"prefix": 0, "stem": 1, "ending": 2}
_STEM = _KINDS["stem"]
_SHAPES = [f"{kind} {first}{last}" for kind, first, last in product(_KINDS, "01", "01")]


class Sliced(NamedTuple):
    """Some words' pieces, and the phones of each piece in each pronunciation of its word."""

    cuts: list[list[str]]
    pieces: list[str]
    phones: list[str]
    words: Ints
    """For each of `pieces`, the number of its word."""
    probabilities: Floats
    """For each of `pieces`, the probability of its word's pronunciation."""


def slice_words(cuts: Sequence[Sequence[Morph]], lexicon: Sequence[Sequence[str]]) -> Sliced:
    """Divide each word's phones among its pieces. `lexicon` has each word's aligned lines, if it has any.

    A piece that some pronunciation leaves without phones (a lone ь) merges with its neighbour.
    """
    morphs, rows = list(chain.from_iterable(cuts)), list(chain.from_iterable(lexicon))
    texts = list(map(itemgetter(0), morphs))
    kinds = np.fromiter(map(_KINDS.__getitem__, map(itemgetter(1), morphs)), np.int64, len(morphs))
    letters, sizes, variants = offsets(_lengths(texts)), _lengths(cuts), _lengths(lexicon)
    firsts, row_words = offsets(sizes), np.repeat(np.arange(len(cuts)), variants)
    word_starts = letters[firsts]

    fields, places = _spaced(rows)
    row_starts = offsets(np.diff(word_starts)[row_words] + 2)[:-1]
    probabilities = np.array(_slices(fields, places[row_starts + 1], places[row_starts + 2]), np.float64)

    while True:
        # For each row and each piece of its word: the row, the piece, and where its phones start and end.
        row, piece = spans(firsts[row_words], np.diff(firsts)[row_words])
        shift = (row_starts + 2 - word_starts[row_words])[row]
        start, end = places[letters[piece] + shift], places[letters[piece + 1] + shift]
        # A piece joins the one before it if it is silent, or if all the pieces before it are.
        is_silent = (start == end) | (start == places[row_starts + 2][row])
        joining = np.flatnonzero(is_silent & (piece != firsts[row_words][row]))
        if not len(joining):
            break
        # One pronunciation's merges may also serve the next, so a round handles one row of each word.
        turn = row[joining][np.arange(len(joining)) - ranks(row_words[row[joining]])]
        stays = np.ones(len(letters), np.bool_)
        stays[piece[joining[row[joining] == turn]]] = False
        bounds = np.flatnonzero(stays)
        kinds = np.where(np.diff(offsets(kinds == _STEM)[bounds]) > 0, _STEM, kinds[bounds[:-1]])
        letters, firsts = letters[bounds], offsets(stays)[firsts]

    shapes = 4 * kinds
    shapes[firsts[:-1]] += 2
    shapes[firsts[1:] - 1] += 1
    phones = _slices(fields, start, np.maximum(start, end - 1))
    # A word without a pronunciation takes the empty string that is added at the end.
    likeliest = np.full(len(kinds), len(phones))
    is_first = row == offsets(variants)[row_words][row]
    likeliest[piece[is_first]] = np.flatnonzero(is_first)
    spellings = _slices("".join(texts), letters[:-1], letters[1:])
    parts = zip(spellings, _taken(_SHAPES, shapes), _taken([*phones, ""], likeliest), strict=True)
    pieces = list(map(str.rstrip, map(" ".join, parts)))
    by_word = list(map(pieces.__getitem__, map(slice, firsts[:-1].tolist(), firsts[1:].tolist())))
    return Sliced(by_word, _taken(pieces, piece), phones, row_words[row], probabilities[row])


def _spaced(rows: Sequence[str]) -> tuple[str, Ints]:
    """Return the rows' fields in one string, with a space after each non-empty one, and where each starts."""
    codes = np.frombuffer("\t".join([*rows, ""]).encode("utf-32-le"), "<i4").copy()
    tabs = np.flatnonzero(codes == ord("\t"))
    widths = np.diff(tabs, prepend=-1)
    codes[tabs] = ord(" ")
    return np.delete(codes, tabs[widths == 1]).tobytes().decode("utf-32-le"), offsets(widths * (widths > 1))


def _lengths(items: Collection[Collection[object]]) -> Ints:
    return np.fromiter(map(len, items), np.int64, len(items))


def _taken(items: Sequence[str], numbers: Ints) -> list[str]:
    return list(map(items.__getitem__, numbers.tolist()))


def _slices(text: str, starts: Ints, ends: Ints) -> list[str]:
    return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

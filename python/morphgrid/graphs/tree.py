"""Kaldi's decision tree, as a table of each phone's senones in all its contexts."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from morphgrid.arrays import Ints

_Box = dict[str, frozenset[int]]
"""The phones on the left, in the centre and on the right, and the pdf classes, that reach a node."""


class Contexts(NamedTuple):
    """What the tree says of one phone. Phone 0 stands for either end of the utterance."""

    left_classes: Ints
    """A number for each phone, which is equal where the tree never tells two left neighbours apart."""
    variants: Ints
    """The row of `senones` for each left class and right phone."""
    senones: Ints
    """The distinct variants of the phone in sorted order, with a column for each HMM state."""


class Tree:
    """A tree of monophones, biphones or triphones, from the text that `copy-tree --binary=false` writes."""

    def __init__(self, text: str, phones: int, pdf_classes: int) -> None:
        """The phones are numbered below `phones`, and the pdf classes below `pdf_classes`."""
        tokens = (token for token in text.split() if token not in "[(){}")
        _, width, centre, _ = (next(tokens) for _ in range(4))
        if int(centre) > 1 or int(width) - int(centre) > 2:
            raise ValueError(f"the tree has a context of {width} phones, and only triphones are supported")
        names = {str(int(centre) + n): name for n, name in enumerate(("left", "centre", "right"), -1)}
        everything = dict.fromkeys(names.values(), frozenset(range(phones)))
        root = everything | {"class": frozenset(range(pdf_classes))}
        self._shape = pdf_classes, phones, phones
        self._leaves: list[list[tuple[tuple[Ints, ...], int]]] = [[] for _ in range(phones)]
        for box, senone in _leaves(tokens, root, names | {"-1": "class"}):
            place = np.ix_(*(list(box[name]) for name in ("class", "left", "right")))
            for phone in box["centre"]:
                self._leaves[phone].append((place, senone))

    def contexts(self, phone: int, pdf_classes: list[int]) -> Contexts:
        """Return the variants of a phone whose HMM states have these pdf classes."""
        table = np.full(self._shape, -1, np.int32)
        for place, senone in self._leaves[phone]:
            table[place] = senone
        by_left = table[pdf_classes].transpose(1, 2, 0)
        seen: dict[bytes, int] = {}
        firsts = [seen.setdefault(row.tobytes(), left) for left, row in enumerate(by_left)]
        lefts, left_classes = np.unique(firsts, return_inverse=True)
        rows = by_left[lefts].reshape(-1, len(pdf_classes))
        senones, variants = np.unique(rows, axis=0, return_inverse=True)
        return Contexts(left_classes, variants.reshape(len(lefts), -1), senones)


def _leaves(tokens: Iterator[str], root: _Box, names: dict[str, str]) -> Iterator[tuple[_Box, int]]:
    """Yield each leaf with its senone. A node is a constant, a split, a table or NULL, in prefix order."""
    waiting = [root]
    while waiting:
        box, kind = waiting.pop(), next(tokens)
        if kind == "CE":
            yield box, int(next(tokens))
        elif kind != "NULL":
            name = names[next(tokens)]
            if kind == "SE":
                yes = frozenset(map(int, takewhile("]".__ne__, tokens)))
                answers = [box[name] & yes, box[name] - yes]
            else:
                answers = [box[name] & {value} for value in range(int(next(tokens)))]
            waiting += [box | {name: answer} for answer in reversed(answers)]

"""Kaldi's decision tree, as a table of each phone's senones in all its contexts."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from morphgrid.arrays import Bools, Ints

_Box = dict[str, frozenset[int]]
"""The phones on the left, in the centre and on the right, and the pdf classes, that reach a node."""


class _Leaf(NamedTuple):
    """A senone, with a mark for each pdf class and each neighbour that leads to it."""

    senone: int
    pdf_classes: Bools
    lefts: Bools
    rights: Bools


class Contexts(NamedTuple):
    """The senones of one phone in all its contexts. Phone 0 stands for either end of the utterance."""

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
        self._leaves: list[list[_Leaf]] = [[] for _ in range(phones)]
        for box, senone in _leaves(tokens, root, names | {"-1": "class"}):
            sides = zip((pdf_classes, phones, phones), ("class", "left", "right"), strict=True)
            leaf = _Leaf(senone, *(np.isin(np.arange(size), list(box[name])) for size, name in sides))
            for phone in box["centre"]:
                self._leaves[phone].append(leaf)

    def contexts(self, phone: int, pdf_classes: list[int]) -> Contexts:
        """Return the variants of a phone whose HMM states have these pdf classes."""
        leaves = self._leaves[phone]
        lefts, left_classes = _classes([leaf.lefts for leaf in leaves])
        rights, right_classes = _classes([leaf.rights for leaf in leaves])
        table = np.full((len(lefts), len(rights), len(pdf_classes)), -1, np.int32)
        for leaf in leaves:
            table[np.ix_(leaf.lefts[lefts], leaf.rights[rights], leaf.pdf_classes[pdf_classes])] = leaf.senone
        senones, variants = np.unique(table.reshape(-1, len(pdf_classes)), axis=0, return_inverse=True)
        return Contexts(left_classes, variants.reshape(len(lefts), -1)[:, right_classes], senones)


def _classes(sets: list[Bools]) -> tuple[Ints, Ints]:
    """Group the phones that are in the same sets. Return one phone of each group, and each phone's group."""
    packed = np.ascontiguousarray(np.packbits(sets, axis=0).T)
    _, firsts, groups = np.unique(packed.view(f"V{packed.shape[1]}"), return_index=True, return_inverse=True)
    return firsts, groups.ravel()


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

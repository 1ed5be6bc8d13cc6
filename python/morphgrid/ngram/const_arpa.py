"""Writing a model in the constant form that Kaldi rescores lattices with, as `arpa-to-const-arpa` does.

The file is one array of 32-bit cells, with the n-grams in depth-first order. An n-gram has its natural log
probability, its back-off weight, the number of its children, and for each child a token and one more cell.
That cell is twice the distance to the child plus 1. A child with no children and no back-off weight has no
cells of its own, so the cell then holds its log probability, with the last bit cleared.
"""

import math
import struct
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from morphgrid.arrays import Floats, Ints, offsets
from morphgrid.errors import UserError
from morphgrid.matrices import integer_bytes
from morphgrid.ngram.model import Model, millionths
from morphgrid.ngram.names import END, START, UNKNOWN
from morphgrid.ngram.suffixes import loadable_by_kenlm

_HEAD = 3  # cells before an n-gram's children
_MAX_DISTANCE = 2**30 - 1


def write_const_arpa(model: Model, numbers: Mapping[str, int], path: Path) -> None:
    """Write the file that `arpa-to-const-arpa` would. `numbers` has each token's id in the lattices."""
    model = loadable_by_kenlm(model)
    ids = np.array([numbers[token] for token in model.vocabulary], np.int64)
    children, own, below = _sizes(model)
    cells, places = np.empty(below[0], "<i4"), np.zeros(len(own), np.int64)
    unigrams = np.zeros(ids.max() + 1, "<i8")
    for order, level in enumerate(model.levels, 1):
        parents, tokens = model.split(level)
        by_id = np.argsort(parents * len(unigrams) + ids[tokens])  # Siblings are together already.
        nodes, labels = level.start + by_id, ids[tokens[by_id]]
        first_sibling, before = np.searchsorted(parents, parents), offsets(below[nodes])[:-1]
        distances = own[parents] + before - before[first_sibling]
        places[nodes] = places[parents] + distances
        logprobs, kept = _cells(model.logprobs[nodes]), own[nodes] > 0
        at = places[nodes[kept]]
        cells[at], cells[at + 2] = logprobs[kept], children[nodes[kept]]
        cells[at + 1] = _cells(model.backoffs[nodes[kept]]) * (order < model.order)
        if order == 1:
            unigrams[labels] = places[nodes] + 1
            continue
        if distances.max(initial=0) > _MAX_DISTANCE:
            raise UserError("The n-grams that start with one token take over 4 GB. Prune the model.")
        at = places[parents] + _HEAD + 2 * (np.arange(len(nodes)) - first_sibling)
        cells[at], cells[at + 1] = labels, np.where(kept, 2 * distances + 1, logprobs & ~1)

    header = numbers[START], numbers[END], numbers.get(UNKNOWN, -1), model.order
    with path.open("wb") as file:
        file.write(b"\0B<ConstArpaLm> <LmInfo> " + b"".join(map(integer_bytes, header)) + b"</LmInfo> ")
        file.writelines([b"<LmStates> ", struct.pack("<bq", 8, len(cells)), cells.data, b"</LmStates> "])
        file.writelines([b"<LmUnigram> ", integer_bytes(len(unigrams)), unigrams.data, b"</LmUnigram> "])
        file.write(b"<LmOverflow> " + integer_bytes(0) + b"</LmOverflow> </ConstArpaLm> ")


def _sizes(model: Model) -> tuple[Ints, Ints, Ints]:
    """Return each node's number of children, its own number of cells, and that of its whole subtree."""
    children, own, below = (np.zeros(len(model.keys), np.int64) for _ in range(3))
    for order, level in reversed(list(enumerate(model.levels, 1))):
        if order < model.order or order == 1:
            is_kept = (children[level] > 0) | (_cells(model.backoffs[level]) != 0) | (order == 1)
            own[level] = is_kept * (_HEAD + 2 * children[level])
        below[level] += own[level]
        parents = model.split(level)[0]
        np.add.at(children, parents, 1)
        np.add.at(below, parents, below[level])
    return children, own, below


def _cells(log10: Floats) -> Ints:
    """Round log10 values as an ARPA file does, and return the bits of their natural logs as integers."""
    read = (millionths(log10) / 1e6).astype(np.float32)
    return (read.astype(np.float64) * math.log(10)).astype("<f4").view("<i4")

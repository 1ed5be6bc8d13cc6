"""Packing sentences into rows of one length, so that no work is spent on padding."""

from bisect import bisect_right

import numpy as np

from morphgrid.arrays import Ints, spans
from morphgrid.neural_lm.vocabulary import BOUNDARY
from morphgrid.ngram.corpus import Corpus

PADDING = -1


def pack(sentences: Corpus, length: int) -> tuple[Ints, Ints]:
    """Return an array of (rows, 3, length), and for each row where in the text its targets are.

    A row has tokens, their positions in their sentences, and the targets that follow them, or `PADDING`.
    Every token and every sentence's end is a target once. A sentence that is longer than a row is cut, and
    its pieces count as sentences.
    """
    ends = sentences.boundaries + np.arange(len(sentences) + 1)
    stream = np.insert(sentences.tokens, sentences.boundaries, BOUNDARY)
    pieces = [
        (min(length, end - at), at)
        for start, end in zip(ends[:-1].tolist(), ends[1:].tolist(), strict=True)
        for at in range(start, end, length)
    ]
    pieces.sort()
    placed, place = [], 0
    while pieces:
        room = length - place % length
        if fitting := bisect_right(pieces, room, key=lambda piece: piece[0]):
            placed.append((*(piece := pieces.pop(fitting - 1)), place))
        place += piece[0] if fitting else room
    sizes, starts, places = np.array(placed).T
    which, sources = spans(starts, sizes)
    positions = sources - starts[which]
    table = np.zeros((4, -(-place // length) * length), np.int64)
    table[2:] = PADDING
    table[:, places[which] + positions] = stream[sources], positions, stream[sources + 1], sources
    return table[:3].reshape(3, -1, length).swapaxes(0, 1), table[3].reshape(-1, length)

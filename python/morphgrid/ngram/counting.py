"""Dividing a text's n-grams among parts, and counting a few parts in each pass over the text."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from morphgrid.arrays import Ints, group_offsets, offsets
from morphgrid.ngram.parts import Part, count_part, merge_rows
from morphgrid.ngram.threads import in_order

# A part with this many text positions fits in the processor's cache. A large text has larger parts.
_PART_PLACES, _MOST_PARTS = 1 << 18, 1024
# The number of passes is bounded, so that their time grows no faster than the text.
_PASS_PLACES, _MOST_PASSES = 1 << 24, 32
_MERGE_AFTER = 1 << 22


def divide(frequency: Ints, end: int) -> list[list[int]]:
    """Divide the vocabulary into parts, and return for each pass the token ids that bound its parts."""
    places = offsets(np.where(np.arange(len(frequency)) == end, 0, frequency))
    total = int(places[-1])
    size = max(_PART_PLACES, total // _MOST_PARTS)
    cuts = np.searchsorted(places, np.arange(size, total, size))
    bounds = sorted({0, *cuts.tolist(), len(frequency)})
    passes = places[bounds[:-1]] // max(_PASS_PLACES, total // _MOST_PASSES + 1)
    firsts = np.flatnonzero(np.diff(passes, prepend=-1)).tolist()
    return [bounds[first : last + 1] for first, last in pairwise([*firsts, len(bounds) - 1])]


class _RowBuffer:
    """Collects one part's rows. Equal rows are merged at intervals, as one token may be half the text."""

    def __init__(self, order: int) -> None:
        self._merged: tuple[Ints, Ints] | None = None
        self._fresh: list[Ints] = [np.zeros((order, 0), np.int32)]
        self._waiting = 0

    def add(self, rows: Ints) -> None:
        self._fresh.append(rows.copy())
        self._waiting += rows.shape[1]
        if self._waiting > max(_MERGE_AFTER, len(self._merged[1]) if self._merged else 0):
            self._merged = merge_rows(*self.take())

    def take(self) -> tuple[Ints, Ints | None]:
        """Remove and return the rows, with their weights if some stand for several places."""
        rows, merged = np.concatenate(self._fresh, axis=1), self._merged
        self._fresh, self._waiting, self._merged = self._fresh[:1], 0, None
        if merged is None:
            return rows, None
        rows, weights = merge_rows(rows, None)
        return np.concatenate([merged[0], rows], axis=1), np.concatenate([merged[1], weights])


def count_pass(
    text: Iterable[Ints], bounds: Sequence[int], order: int, marks: tuple[int, int, int], threads: int
) -> Iterator[Part]:
    """Count the parts between `bounds`, from blocks of sentences that have their <s> and </s>.

    `marks` are the ids of <s>, </s> and the unknown token.
    """
    start, end, unknown = marks
    buffers = [_RowBuffer(order) for _ in bounds[1:]]
    part_of = np.repeat(np.arange(len(buffers), dtype=np.min_scalar_type(len(buffers))), np.diff(bounds))

    def gather(block: Ints) -> list[Ints]:
        places = np.flatnonzero((block >= bounds[0]) & (block < bounds[-1]) & (block != end))
        parts = part_of.take(block.take(places) - bounds[0])
        places = places.take(np.argsort(parts, kind="stable"))
        rows = np.empty((order, len(places)), np.int32)
        block[1:].take(places, out=rows[-1], mode="clip")
        for row in rows[:-1]:
            block.take(places, out=row, mode="clip")
            places -= row != start
        return np.split(rows, group_offsets(parts, len(buffers))[1:-1], axis=1)

    for pieces in in_order(gather, text, threads):
        for buffer, piece in zip(buffers, pieces, strict=True):
            buffer.add(piece)

    def count(number: int) -> Part:
        return count_part(*buffers[number].take(), range(bounds[number], bounds[number + 1]), start, unknown)

    return in_order(count, range(len(buffers)), threads)

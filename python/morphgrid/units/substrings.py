"""Every way to cut some words, as tables in which all words of one length are searched at once."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from morphgrid.arrays import Floats, Ints, offsets

_EDGE = "\n"
_LEAST_PROBABILITY = 1e-280
"""The least probability of a word spelt letter by letter. Rare letters are raised to avoid underflow."""


class Substrings:
    """Numbers the letters of some words, and their other substrings that occur twice or more.

    The number 0 stands for every other substring. Callers must give it probability 0.
    """

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        sizes = np.fromiter(map(len, words), np.int64, len(words))
        order = np.argsort(sizes, kind="stable")
        self._members = np.split(order, np.flatnonzero(np.diff(sizes[order])) + 1)
        self._text = "".join(f"{words[at]}{_EDGE}" for at in order.tolist())
        # `table[j, i, w]` is the number of the letters i to j of the word w.
        self._tables = [np.zeros((n := sizes[own[0]], n, len(own)), np.int32) for own in self._members]
        self._number(np.frombuffer(self._text.encode("utf-32-le"), "<i4"))

    def _number(self, text: Ints) -> None:
        bounds = offsets(np.array([(len(table) + 1) * table.shape[2] for table in self._tables]))
        places = np.flatnonzero(text != ord(_EDGE))
        numbers, base = np.zeros(len(places), np.int64), int(text.max()) + 1
        starts, counts = [np.zeros(1, np.int64)], [np.zeros(1, np.int64)]
        while len(places):
            length = len(starts)
            keys = numbers * base + text[places + length - 1]
            _, which, count = np.unique(keys, return_inverse=True, return_counts=True)
            is_kept = (count > 1) | (length == 1)
            start = np.empty(len(count), np.int64)
            start[which] = places
            numbers = ((np.cumsum(is_kept) + sum(map(len, starts)) - 1) * is_kept)[which]
            starts.append(start[is_kept])
            counts.append(count[is_kept])

            everywhere = np.zeros(len(text), np.int32)
            everywhere[places] = numbers
            for table, (first, last) in zip(self._tables, pairwise(bounds), strict=True):
                at = np.arange(len(table) - length + 1)
                if len(at):
                    table[at + length - 1, at] = (
                        everywhere[first:last].reshape(-1, len(table) + 1).T[: len(at)]
                    )
            can_extend = (numbers > 0) & (text[places + length] != ord(_EDGE))
            places, numbers = places[can_extend], numbers[can_extend]
        self._starts = np.concatenate(starts)
        self.counts: Ints = np.concatenate(counts)
        self.lengths: Ints = np.repeat(np.arange(len(starts)), list(map(len, starts)))

    def spelled(self, numbers: Ints) -> list[str]:
        """Return the substrings of these numbers."""
        spans = zip(self._starts[numbers].tolist(), self.lengths[numbers].tolist(), strict=True)
        return [self._text[start : start + length] for start, length in spans]

    def wholes(self) -> Ints:
        """Return the number that each whole word has as a substring."""
        numbers = np.zeros(len(self._words), np.int64)
        for members, table in zip(self._members, self._tables, strict=True):
            numbers[members] = table[-1, 0]
        return numbers

    def keep(self, numbers: Ints) -> None:
        """Keep only these substrings, of which the first must be number 0, and renumber them in order."""
        new = np.zeros(len(self.lengths), np.int32)
        new[numbers] = np.arange(len(numbers))
        for table in self._tables:
            for last in range(len(table)):
                table[last, : last + 1] = new[table[last, : last + 1]]
        self._starts, self.counts, self.lengths = (
            a[numbers] for a in (self._starts, self.counts, self.lengths)
        )

    def expected(self, probabilities: Floats) -> Floats:
        """Return how often each substring is expected as a piece, if pieces are drawn independently."""
        weights, counts = probabilities.copy(), np.zeros(len(probabilities))
        letters = np.flatnonzero(self.lengths == 1)
        for table in self._tables:
            size, words = table.shape[1:]
            weights[letters] = np.maximum(probabilities[letters], _LEAST_PROBABILITY ** (1 / size))
            forward, backward = np.ones((size + 1, words)), np.zeros((size + 1, words))
            for end in range(1, size + 1):
                forward[end] = np.einsum("iw,iw->w", forward[:end], weights[table[end - 1, :end]])
            backward[size] = 1 / forward[size]
            for end in range(size, 0, -1):
                numbers = table[end - 1, :end]
                after = weights[numbers] * backward[end]
                backward[:end] += after
                np.add.at(counts, numbers.ravel(), (after * forward[:end]).ravel())
        return counts

    def cheapest(self, costs: Floats, *, proper: bool = False) -> tuple[Ints, Ints]:
        """Return the word index and substring number of each piece in the cheapest cuts, last pieces first.

        With `proper`, a word of several letters is not left whole.
        """
        words, pieces = zip(*self._pieces(costs, proper), strict=True)
        return np.concatenate(words), np.concatenate(pieces)

    def _pieces(self, costs: Floats, proper: bool) -> Iterator[tuple[Ints, Ints]]:
        for members, table in zip(self._members, self._tables, strict=True):
            size = len(table)
            best, starts = np.zeros((size + 1, len(members))), np.zeros((size + 1, len(members)), np.int32)
            for end in range(1, size + 1):
                first = int(proper and end == size > 1)
                totals = best[first:end] + costs[table[end - 1, first:end]]
                best[end], starts[end] = totals.min(axis=0), totals.argmin(axis=0) + first
            words, ends = np.arange(len(members)), np.full(len(members), size)
            while len(words):
                start = starts[ends, words]
                yield members[words], table[ends - 1, start, words]
                words, ends = words[start > 0], start[start > 0]

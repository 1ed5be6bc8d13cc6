"""Sorting the n-grams of all parts into the order of a model, which goes by their first token."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from morphgrid.arrays import Bools, Ints, ranges
from morphgrid.ngram.counts import Counts
from morphgrid.ngram.names import START
from morphgrid.ngram.parts import Ngrams
from morphgrid.ngram.threads import in_order

Places = Ints | slice
"""A selection from the n-grams of one order in one part, as ascending indices or a slice."""


class Level(NamedTuple):
    """N-grams of one order. For `a b c`, the history is `a b` and the suffix is `b c`."""

    history: Ints  # an index into the sorted level below; 0 for a unigram
    token: Ints
    suffix: Ints  # likewise, or -1 if it was not chosen


def places_of(marked: Bools) -> Places:
    return slice(None) if marked.all() else np.flatnonzero(marked).astype(np.int32)


def arrange(
    counts: Counts,
    chosen: Sequence[Sequence[Places]],
    store: Callable[[Ngrams, Ints, Level], None],
    threads: int = 1,
) -> None:
    """Sort the chosen n-grams. Call `store` with each part, its n-grams' sorted indices, and those n-grams.

    `chosen` has the parts of each order from the bigrams up, and includes every history.
    """
    # Where the level below has put each history, and each part's chosen n-grams.
    of_history: Ints = np.arange(len(counts.unigrams), dtype=np.int32)
    of_chosen: list[Ints] = [of_history]

    def chosen_followers(ngrams: Ngrams) -> tuple[Ints, Ints]:
        """Return the sorted index of each history that has chosen n-grams, and how many it has."""
        places = chosen[ngrams.order - 2][ngrams.number]
        sizes = ngrams.followers if isinstance(places, slice) else np.bincount(ngrams.history[places])
        used = np.flatnonzero(sizes > 0)
        return of_history[ngrams.first_history :].take(used).astype(np.intp), sizes.take(used)

    def place(ends: Ints, next_histories: Ints, ngrams: Ngrams) -> Ints:
        places, (histories, sizes) = chosen[ngrams.order - 2][ngrams.number], chosen_followers(ngrams)
        own, suffix = ranges(ends.take(histories) - sizes, sizes), ngrams.suffix[places]
        if ngrams.order > 2:
            below = np.full(len(ngrams.shorter()), -1, np.int32)
            below[chosen[ngrams.order - 3][ngrams.number]] = of_chosen[ngrams.number]
            suffix = below.take(suffix)
        store(ngrams, own, Level(np.repeat(histories, sizes), ngrams.token[places], suffix))
        if not len(next_histories):
            return next_histories
        numbers = next_histories[ngrams.successor[places]] = own.astype(np.int32)
        return numbers

    for n in range(2, len(chosen) + 2):
        ends = np.zeros(sum(map(len, of_chosen)), np.int32)
        for histories, sizes in in_order(chosen_followers, counts.walk(n), threads):
            ends[histories] = sizes
        np.cumsum(ends, out=ends)
        has_next = n <= len(chosen)
        next_histories = np.empty(counts.histories(n + 1) if has_next else 0, np.int32)
        of_chosen = list(in_order(partial(place, ends, next_histories), counts.walk(n, has_next), threads))
        of_history = next_histories


def whole_trie(counts: Counts, order: int) -> tuple[list[Level], list[Ints]]:
    """Return every n-gram, and its frequency. That is 0 for <s> and for n-grams outside the vocabulary."""
    sizes = [len(counts.unigrams), *(sum(map(len, counts.walk(n))) for n in range(2, order + 1))]
    levels = [Level(*np.zeros((3, size), np.int32)) for size in sizes]
    frequencies: list[Ints] = [np.array(counts.unigrams), *(np.zeros(size, np.int32) for size in sizes[1:])]
    levels[0].token[:] = np.arange(sizes[0])
    frequencies[0][[counts.vocabulary.index(START), counts.unknown]] = 0

    def store(ngrams: Ngrams, places: Ints, level: Level) -> None:
        for whole, own in zip(levels[ngrams.order - 1], level, strict=True):
            whole[places] = own
        frequencies[ngrams.order - 1][places] = ngrams.frequency * ngrams.at_least(1, ngrams.frequency)

    arrange(counts, [[slice(None)] * len(counts.parts)] * (order - 1), store)
    return levels, frequencies

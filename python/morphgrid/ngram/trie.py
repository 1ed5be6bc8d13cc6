"""Bringing n-grams from all parts into the order of a model, which sorts them by their first token."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from morphgrid.arrays import Bools, Ints, stable_sort
from morphgrid.ngram.counts import Counts
from morphgrid.ngram.names import START

Places = Ints | slice
"""Some n-grams of one order in one part, in their order there."""


class Level(NamedTuple):
    """N-grams of one order, sorted. For `a b c`, the history is `a b` and the suffix is `b c`."""

    history: Ints  # a place in the level below; 0 for a unigram
    token: Ints
    suffix: Ints  # likewise, or -1 if it was not chosen
    origin: Ints  # a place among the chosen n-grams of all parts, end to end


def places_of(marked: Bools) -> Places:
    return slice(None) if marked.all() else np.flatnonzero(marked).astype(np.int32)


def arrange(counts: Counts, chosen: Sequence[Sequence[Places]]) -> Iterator[Level]:
    """Yield the levels from the bigrams up. `chosen` has each order's parts, and includes every history."""
    of_history: Ints = np.arange(len(counts.unigrams), dtype=np.int32)
    of_chosen: list[Ints] = []
    for n, in_parts in enumerate(chosen, 2):
        is_last = n > len(chosen)
        histories, tokens, suffixes, successors = [], [], [], []
        for ngrams, places in zip(counts.walk(n, successors=not is_last), in_parts, strict=True):
            histories.append(of_history[ngrams.first_history :].take(ngrams.history[places]))
            tokens.append(ngrams.token[places])
            if n > 2:
                below = np.full(len(ngrams.shorter()), -1, np.int32)
                below[chosen[n - 3][ngrams.number]] = of_chosen[ngrams.number]
                suffixes.append(below.take(ngrams.suffix[places]))
            if not is_last:
                successors.append(ngrams.successor[places])
        ends = np.cumsum(list(map(len, tokens)))
        history, origin = stable_sort(_joined(histories))
        if not is_last:
            numbers = np.empty(len(origin), np.int32)
            numbers[origin] = np.arange(len(origin), dtype=np.int32)
            of_chosen = np.split(numbers, ends[:-1])
            of_history = np.empty(counts.histories(n + 1), np.int32)
            of_history[_joined(successors)] = numbers
        token = _joined(tokens).take(origin)
        yield Level(history, token, _joined(suffixes).take(origin) if n > 2 else token, origin)


def _joined(pieces: list[Ints]) -> Ints:
    """The pieces end to end. The list is emptied, so that they are not held twice."""
    whole = np.concatenate(pieces)
    pieces.clear()
    return whole


def whole_trie(counts: Counts, order: int) -> tuple[list[Level], list[Ints]]:
    """Return every n-gram, and its frequency. That is 0 for <s> and for n-grams outside the vocabulary."""
    tokens = np.arange(len(counts.unigrams), dtype=np.int32)
    levels = [Level(np.zeros_like(tokens), tokens, np.zeros_like(tokens), tokens)]
    frequencies = [
        np.where(np.isin(tokens, [counts.vocabulary.index(START), counts.unknown]), 0, counts.unigrams)
    ]
    for n, level in enumerate(arrange(counts, [[slice(None)] * len(counts.parts)] * (order - 1)), 2):
        known = [ngrams.frequency * ngrams.at_least(1, ngrams.frequency) for ngrams in counts.walk(n)]
        levels.append(level)
        frequencies.append(np.concatenate(known).take(level.origin))
    return levels, frequencies

"""Choosing a model's n-grams: all that pass the cut-offs, or only those that may survive pruning.

The parts of the counts are read one order at a time, and only the chosen n-grams stay in memory. An n-gram's
*worth* is the relative rise in perplexity that dropping it would cause.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from morphgrid.arrays import Bools, Floats, Ints
from morphgrid.ngram.build import log10
from morphgrid.ngram.counts import Counts
from morphgrid.ngram.memory import check_memory
from morphgrid.ngram.names import least_count
from morphgrid.ngram.parts import Ngrams
from morphgrid.ngram.prune import history_probabilities, perplexity_rise
from morphgrid.ngram.shelf import Shelf
from morphgrid.ngram.smoothing import Smoother
from morphgrid.ngram.threads import in_order
from morphgrid.ngram.trie import Places, places_of

_BYTES_EACH_PRUNED = 120
_PRUNE_HARDER = "Raise the pruning threshold, or set a smaller size."


class Chosen(NamedTuple):
    """N-grams of one order in one part."""

    places: Places
    logprobs: Floats
    values: Floats
    """For each n-gram, its history's log10 back-off weight. When pruning, its worth instead."""


class Chooser:
    """Smooths the counts from the bigrams up. A result is indexed first by order and then by part."""

    def __init__(self, smoother: Smoother, cutoffs: Sequence[int], shelf: Shelf, threads: int) -> None:
        self._smoother, self._counts, self._order = smoother, smoother.counts, smoother.order
        self._shelf, self._threads = shelf, threads
        self._orders = range(2, self._order + 1)
        # A history can fall below its cut-off while an n-gram that needs it passes its own.
        self._has_gaps = any(least_count(cutoffs, n) > 1 for n in self._orders[:-1])
        if self._has_gaps:
            for ngrams, marked in _with_histories(self._counts, self._order, smoother.listed):
                shelf["held", ngrams.order, ngrams.number] = np.packbits(marked)
        held = (np.count_nonzero(self._held(ngrams)) for n in self._orders for ngrams in self._counts.walk(n))
        self.size = len(self._counts.vocabulary) + int(sum(held))
        """The number of n-grams in the unpruned model."""

    def everything(self) -> list[list[Chosen]]:
        """Return the n-grams of the unpruned model."""

        def smooth(ngrams: Ngrams) -> Chosen:
            probabilities, backoffs = np.empty(len(ngrams)), np.empty(len(ngrams), np.float32)
            for block in self._smoother.blocks(ngrams, self._below(ngrams)):
                probabilities[block.places] = block.probabilities
                backoffs[block.places] = log10(block.weights).take(block.history)
            self._shelve(ngrams, probabilities)
            places = places_of(self._held(ngrams))
            return Chosen(places, log10(probabilities[places]), backoffs[places])

        return [list(in_order(smooth, self._counts.walk(n), self._threads)) for n in self._orders]

    def pruning_candidates(self, threshold: float | None, size: int | None) -> list[list[Chosen]]:
        """Return every n-gram that pruning may keep, with the histories and suffixes that those need."""
        limit = _Threshold(threshold, None if size is None else size - len(self._counts.vocabulary))
        self._find_candidates(limit)

        def candidates(ngrams: Ngrams) -> tuple[Ints, Floats, Floats]:
            places, logprobs, worth = (
                self._shelf[name, ngrams.order, ngrams.number] for name in Chosen._fields
            )
            passes = worth >= limit.value
            return places[passes], logprobs[passes], worth[passes]

        def wanted(ngrams: Ngrams) -> Bools:
            marked = np.zeros(len(ngrams), np.bool_)
            marked[candidates(ngrams)[0]] = True
            return marked

        chosen: list[list[Chosen]] = [[] for _ in self._orders]
        total = 0
        for ngrams, marked in _with_histories(self._counts, self._order, wanted, self._held):
            places, (own, logprobs, worth) = np.flatnonzero(marked), candidates(ngrams)
            check_memory("Pruning", total := total + len(places), _BYTES_EACH_PRUNED, _PRUNE_HARDER)
            values = np.full(len(places), -np.inf)
            values[np.searchsorted(places, own)] = worth
            if len(own) < len(places):
                logprobs = log10(self._shelf["probabilities", ngrams.order, ngrams.number][places])
            chosen[ngrams.order - 2].append(Chosen(places, logprobs, values))
        return chosen

    def _find_candidates(self, limit: "_Threshold") -> None:
        """Work out each n-gram's worth, and shelve those that reach `limit`, which may still rise."""
        unigrams = _as_stored(self._smoother.unigrams)
        # The probability of each history of this order, and of the next.
        next_reach = history_probabilities(self._counts.vocabulary, unigrams)
        reach = next_reach[:0]

        def weigh(ngrams: Ngrams) -> Floats:
            below, held = self._below(ngrams), self._held(ngrams)
            lower = _as_stored(below) if ngrams.order > 2 else unigrams
            probabilities, worth = np.empty(len(ngrams)), np.full(len(ngrams), np.nan)
            for block in self._smoother.blocks(ngrams, below):
                probabilities[block.places] = block.probabilities
                places, reached = places_of(held[block.places]), reach[block.first_history :]
                history, own = block.history[places], _as_stored(block.probabilities[places])
                shorter = lower.take(ngrams.suffix[block.places][places])
                worth[block.places][places] = perplexity_rise(
                    history, own, shorter, log10(block.weights), reached
                )
                if ngrams.order < self._order:
                    next_reach[ngrams.successor[block.places][places]] = own * reached.take(history)
            self._shelve(ngrams, probabilities)
            passing = np.flatnonzero(worth >= limit.value).astype(np.int32)
            found = passing, log10(probabilities[passing]), worth[passing]
            for name, array in zip(Chosen._fields, found, strict=True):
                self._shelf[name, ngrams.order, ngrams.number] = array
            return found[-1]

        for n in self._orders:
            reach, has_next = next_reach, n < self._order
            size = self._counts.histories(n + 1) if has_next else 0
            check_memory("Pruning", len(reach) + size, reach.itemsize, "Choose a lower order.")
            next_reach = np.zeros(size)
            for worth in in_order(weigh, self._counts.walk(n, successors=has_next), self._threads):
                limit.admit(worth)
        limit.tighten()

    def _held(self, ngrams: Ngrams) -> Bools:
        """Mark the n-grams of the unpruned model."""
        if not self._has_gaps:
            return self._smoother.listed(ngrams)
        return np.unpackbits(self._shelf["held", ngrams.order, ngrams.number], count=len(ngrams)).view(
            np.bool_
        )

    def _below(self, ngrams: Ngrams) -> Floats:
        if ngrams.order == 2:
            return self._smoother.unigrams
        return self._shelf["probabilities", ngrams.order - 1, ngrams.number]

    def _shelve(self, ngrams: Ngrams, probabilities: Floats) -> None:
        if ngrams.order < self._order:
            self._shelf["probabilities", ngrams.order, ngrams.number] = probabilities


class _Threshold:
    """The least worth that survives: `threshold`, or that of the `room`-th best n-gram so far if higher."""

    def __init__(self, threshold: float | None, room: int | None) -> None:
        self.value = np.inf if room is not None and room <= 0 else threshold or -np.inf
        self._room, self._admitted = room, 0
        self._best: list[Floats] = []

    def admit(self, worth: Floats) -> None:
        self._admitted += len(worth)
        staying = self._admitted if self._room is None else min(self._admitted, self._room)
        check_memory("Pruning", staying, _BYTES_EACH_PRUNED, _PRUNE_HARDER)
        if self._room is not None:
            self._best.append(worth)
            if self._admitted > 2 * self._room:
                self.tighten()

    def tighten(self) -> None:
        if self._room is not None and 0 < self._room < self._admitted:
            best = np.partition(np.concatenate(self._best), -self._room)[-self._room :].copy()
            self.value, self._best, self._admitted = max(self.value, best[0]), [best], len(best)


def _as_stored(probabilities: Floats) -> Floats:
    """Round probabilities as a model stores them, so that pruning it later would drop the same n-grams."""
    return 10.0 ** log10(probabilities).astype(np.float64)


def _with_histories(
    counts: Counts,
    order: int,
    wanted: Callable[[Ngrams], Bools],
    suffixes: Callable[[Ngrams], Bools] | None = None,
) -> Iterator[tuple[Ngrams, Bools]]:
    """From the highest order down, mark the n-grams that are wanted, or are histories of marked ones.

    The suffixes of those histories are marked too, if they are among `suffixes`.
    """
    above = np.zeros(0, np.bool_)
    pending: dict[int, Ints] = {}
    for n in range(order, 1, -1):
        histories = np.zeros(counts.histories(n), np.bool_)
        for ngrams in counts.walk(n, successors=n < order):
            marked = wanted(ngrams)
            if n < order:
                needed = above.take(ngrams.successor)
                if suffixes:
                    needed[pending.get(ngrams.number, [])] = True
                    pending[ngrams.number] = ngrams.suffix[needed]
                    needed &= suffixes(ngrams)
                marked |= needed
            histories[ngrams.first_history :][ngrams.history[marked]] = True
            yield ngrams, marked
        above = histories

"""The probabilities of the n-grams of one order, given those of the order below."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from morphgrid.arrays import Bools, Floats, Ints, sums
from morphgrid.ngram import discounts
from morphgrid.ngram.counts import Counts
from morphgrid.ngram.names import START, least_count
from morphgrid.ngram.parts import Ngrams

_INTERPOLATED = {"kneser-ney", "kneser-ney-original", "witten-bell", "linear"}
# SRILM's bound: a history that leaves less than this for unseen tokens is taken to leave nothing.
_LEAST_LEFT = 3e-6
_NGRAMS_AT_ONCE = 1 << 15


class Block(NamedTuple):
    """The smoothed n-grams of a run of histories, few enough to fit in the processor's cache."""

    places: slice
    first_history: int
    history: Ints
    """Each n-gram's history, numbered from the block's first."""
    probabilities: Floats
    weights: Floats
    """The back-off weight of each history."""


class Smoother:
    """Applies a smoothing to one part at a time. The parts of an order share only its discounts."""

    def __init__(
        self, counts: Counts, smoothing: str, order: int, cutoffs: Sequence[int], k: float, linear: Floats
    ) -> None:
        self.counts, self.order = counts, order
        self._smoothing, self._cutoffs = smoothing, cutoffs
        self._predictable = len(counts.vocabulary) - 1

        def rule(n: int, seen: Ints) -> discounts.Rule:
            return discounts.rule(smoothing, seen.tolist(), n, k, self._predictable, linear[n - 1])

        frequency = self._unigram_frequency()
        discount = rule(1, discounts.counts_of_counts(frequency))
        history, uniform = np.zeros(len(frequency), np.intp), np.full(len(frequency), 1 / self._predictable)
        listed = frequency >= least_count(cutoffs, 1)
        self.unigrams = _distribute(
            history, frequency, listed, uniform, discount, smoothing, self._predictable, unigrams=True
        )[0]
        """The probability of each token, followed by 0 for the unknown token."""
        self.unigrams[[counts.vocabulary.index(START), counts.unknown]] = 0
        self._rules: dict[int, discounts.Rule] = {}
        for n in range(2, order + 1):
            seen = [discounts.counts_of_counts(self._frequency(ngrams)) for ngrams in counts.walk(n)]
            self._rules[n] = rule(n, np.sum(seen, 0))

    def listed(self, ngrams: Ngrams) -> Bools:
        """Mark the n-grams that pass the cut-off, and so have a probability of their own."""
        return ngrams.at_least(least_count(self._cutoffs, ngrams.order), self._frequency(ngrams))

    def blocks(self, ngrams: Ngrams, below: Floats) -> Iterator[Block]:
        """Smooth the n-grams of a part, whose suffixes have the probabilities `below`."""
        frequency, listed = self._frequency(ngrams), self.listed(ngrams)
        cuts = np.searchsorted(ngrams.history, ngrams.history[::_NGRAMS_AT_ONCE]).tolist()
        for bounds in pairwise(sorted({*cuts, len(ngrams)})):
            places = slice(*bounds)
            first = int(ngrams.history[places.start])
            history = ngrams.history[places].astype(np.intp) - first
            smoothed = _distribute(
                history,
                frequency[places],
                listed[places],
                below.take(ngrams.suffix[places]),
                self._rules[ngrams.order],
                self._smoothing,
                self._predictable,
                unigrams=False,
            )
            yield Block(places, ngrams.first_history + first, history, *smoothed)

    def _counts_neighbours(self, order: int) -> bool:
        return self._smoothing.startswith("kneser-ney") and order < self.order

    def _frequency(self, ngrams: Ngrams) -> Ints:
        return ngrams.neighbours if self._counts_neighbours(ngrams.order) else ngrams.frequency

    def _unigram_frequency(self) -> Ints:
        frequency = self.counts.unigrams.astype(np.int64)
        if self._counts_neighbours(1):
            frequency[:] = 0
            for bigrams in self.counts.walk(2):
                np.add.at(frequency, bigrams.token, 1)
        frequency[[self.counts.vocabulary.index(START), self.counts.unknown]] = 0
        return frequency


def _distribute(
    history: Ints,
    frequency: Ints,
    listed: Bools,
    lower: Floats,
    discount: discounts.Rule,
    smoothing: str,
    predictable: int,
    unigrams: bool,
) -> tuple[Floats, Floats]:
    """Return the probability of every counted n-gram, listed or not, and each history's back-off weight.

    An n-gram's own share is kept / total. The mass that its history has left is divided in proportion to the
    lower-order probabilities: among all tokens when interpolating, and else among the unlisted ones.
    """
    size = history[-1] + 1
    followers, number = sums(history, frequency > 0, size), sums(history, listed, size)
    kept, total = discount(frequency, history, sums(history, frequency, size), followers)
    total = np.maximum(total, 1)
    own = sums(history, kept * listed, size)
    room = np.maximum(1 - sums(history, lower * listed, size), np.finfo(np.float64).eps)
    cut = sums(history, kept * ~listed, size)
    # Backing off would make each entry that the text lacks likelier than a token seen once.
    few_unseen = (
        unigrams and smoothing == "witten-bell-backoff" and 0 < predictable - followers[0] < followers[0]
    )
    shared = 1 - (own + cut) / total if smoothing in _INTERPOLATED or few_unseen else np.zeros(size)
    full = number == predictable

    # A history must leave something for tokens never seen after it. SRILM's remedies are to stop
    # interpolating, and failing that to count more observations. The first does not suit unigrams:
    # it would hand the whole discount to the one or two entries that a large text lacks.
    if not unigrams and smoothing != "linear":
        shared[(followers < predictable) & (cut / total + shared * room < _LEAST_LEFT)] = 0
    total += np.where(full | (shared > 0), 0, np.maximum(np.ceil(own / (1 - _LEAST_LEFT) - total), 0))

    left = np.where(shared > 0, cut / total + shared * room, 1 - own / total)
    weights = np.where(full | (number == 0), 1, left / room)
    probabilities = kept / total[history] + shared[history] * lower
    # Where every token is listed, unigrams share what is left evenly, and longer n-grams in proportion.
    if unigrams and full[0]:
        probabilities += left[0] / predictable
    elif full.any():
        probabilities /= np.where(full, 1 - left, 1)[history]
    unlisted = np.flatnonzero(~listed)
    probabilities[unlisted] = weights[history[unlisted]] * lower[unlisted]
    return probabilities, weights

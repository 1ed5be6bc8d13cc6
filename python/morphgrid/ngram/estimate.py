"""From counts to a back-off model, one order at a time."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from morphgrid.arrays import Bools, Floats, Ints, sums
from morphgrid.errors import UserError
from morphgrid.ngram import discounts
from morphgrid.ngram.build import log10
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import Counts
from morphgrid.ngram.linear import fit_linear
from morphgrid.ngram.model import Model
from morphgrid.ngram.names import ADDITIVE_CONSTANT, SMOOTHINGS, START, least_count

_INTERPOLATED = {"kneser-ney", "kneser-ney-original", "witten-bell", "linear"}
# SRILM's bound: a history that leaves less than this for unseen tokens is taken to leave nothing.
_LEAST_LEFT = 3e-6
_NGRAMS_AT_ONCE = 1 << 15


def estimate(
    counts: Counts,
    smoothing: str,
    order: int | None = None,
    cutoffs: Sequence[int] = (),
    held_out: Corpus | None = None,
    additive_constant: float = ADDITIVE_CONSTANT,
) -> Model:
    """Smooth the counts, at their own order or a lower one.

    `cutoffs` are the least counts that unigrams, bigrams, ... need to be listed, as SRILM's -gtNmin; the
    last holds for higher orders too. `held_out` is the text that `linear` fits its weights on.
    """
    order = counts.order if order is None else order
    if smoothing not in SMOOTHINGS:
        raise UserError(f"There is no smoothing named {smoothing!r}: choose from {', '.join(SMOOTHINGS)}.")
    if not 1 <= order <= counts.order:
        raise UserError(f"These counts give orders 1 to {counts.order}, not {order}: count to that order.")
    if not 0 < additive_constant < np.inf:
        raise UserError(f"The additive constant is {additive_constant}: choose a number above 0.")
    start = counts.vocabulary.index(START)
    predictable = len(counts.vocabulary) - 1
    linear = fit_linear(counts, order, held_out) if smoothing == "linear" else np.zeros((order, 0))

    below: Floats = np.array([1 / predictable])
    logprobs, backoffs, listed = [], [], []
    opens = np.isin(counts.levels[0].token, [start, counts.unknown])
    for n, level in enumerate(counts.levels[:order], 1):
        frequency = level.frequency
        if smoothing.startswith("kneser-ney") and n < order:
            # A shorter n-gram counts its distinct left neighbours, unless it opens with <s> or unknown.
            opens = opens[level.history] if n > 1 else opens
            neighbours = np.bincount(counts.levels[n].suffix, minlength=len(frequency)).astype(np.int32)
            frequency = np.where(opens, frequency, neighbours)
        frequency = np.where((level.token == start) | (level.token == counts.unknown), 0, frequency)
        listed.append(counts.known(n) & (frequency >= least_count(cutoffs, n)))
        discount = discounts.rule(smoothing, frequency, n, additive_constant, predictable, linear[n - 1])

        probabilities, weights = np.empty(len(frequency)), np.zeros(len(below), np.float32)
        for block in _blocks(level.history):
            first = level.history[block.start]
            probabilities[block], weight = _distribute(
                level.history[block].astype(np.intp) - first,
                frequency[block],
                listed[-1][block],
                below.take(level.suffix[block]),
                discount,
                smoothing,
                predictable,
                unigrams=n == 1,
            )
            weights[first : first + len(weight)] = log10(weight)
        if n == 1:
            probabilities[[start, counts.unknown]] = 0
        below = probabilities
        logprobs.append(log10(probabilities))
        backoffs.append(weights)
    return _assemble(counts, logprobs, backoffs, listed)


def _blocks(history: Ints) -> list[slice]:
    """Runs of whole histories, short enough to be worked on in the cache."""
    cuts = np.unique(np.searchsorted(history, history[::_NGRAMS_AT_ONCE]))
    return [slice(*bounds) for bounds in pairwise([*cuts, len(history)])]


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
    """The probability of every counted n-gram, listed or not, and the back-off weight of every history.

    An n-gram's own share is kept / total. What its history has left is spread as the shorter history
    spreads it (`lower`): over all tokens when interpolating, else over those not listed.
    """
    size = history[-1] + 1
    kinds, number = sums(history, frequency > 0, size), sums(history, listed, size)
    kept, total = discount(frequency, history, sums(history, frequency, size), kinds)
    total = np.maximum(total, 1)
    own = sums(history, kept * listed, size)
    room = np.maximum(1 - sums(history, lower * listed, size), np.finfo(np.float64).eps)
    cut = sums(history, kept * ~listed, size)
    # Backing off would make each entry that the text lacks likelier than a token seen once.
    few_unseen = unigrams and smoothing == "witten-bell-backoff" and 0 < predictable - kinds[0] < kinds[0]
    shared = 1 - (own + cut) / total if smoothing in _INTERPOLATED or few_unseen else np.zeros(size)
    full = number == predictable

    # A history must leave something for tokens never seen after it. SRILM's remedies are to stop
    # interpolating, and failing that to count more observations. The first does not suit unigrams:
    # it would hand the whole discount to the one or two entries that a large text lacks.
    if not unigrams and smoothing != "linear":
        shared[(kinds < predictable) & (cut / total + shared * room < _LEAST_LEFT)] = 0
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


def _assemble(counts: Counts, logprobs: list[Floats], backoffs: list[Floats], listed: list[Bools]) -> Model:
    """The model of every vocabulary entry, the listed n-grams, and the histories that these need."""
    levels = counts.levels[: len(listed)]
    for n in range(len(levels) - 1, 0, -1):
        listed[n - 1][levels[n].history[listed[n]]] = True
    size = len(counts.vocabulary)
    listed[0][:size] = True
    sizes = [int(np.count_nonzero(keep)) for keep in listed]
    total = 1 + sum(sizes)
    model = Model(counts.vocabulary, sizes, np.full(total, -1), *np.zeros((2, total), np.float32))
    links = np.zeros(total, np.int32)
    nodes: Ints = np.zeros(1, np.int32)
    for n, (level, keep, place) in enumerate(zip(levels, listed, model.levels, strict=True)):
        np.multiply(nodes[level.history[keep]], size, out=model.keys[place], dtype=np.int64)
        model.keys[place] += level.token[keep]
        model.logprobs[place] = logprobs[n][keep]
        links[place] = nodes[level.suffix[keep]]
        if n + 1 < len(levels):
            model.backoffs[place] = backoffs[n + 1][keep]
            nodes = np.where(keep, np.cumsum(keep, dtype=np.int32) + (place.start - 1), -1)
    # Unless a cut-off took a suffix away, the counts spare the model its search for them.
    if links.min() >= 0:
        model.links = links
    return model

"""From counts to a back-off model, one order at a time."""

from collections.abc import Sequence

import numpy as np

from morphgrid.errors import UserError
from morphgrid.ngram import discounts
from morphgrid.ngram.arrays import Bools, Floats, Ints, sums
from morphgrid.ngram.build import log10
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import Counts, Level
from morphgrid.ngram.linear import bucket, fit_linear
from morphgrid.ngram.model import Model
from morphgrid.ngram.names import SMOOTHINGS, START

_INTERPOLATED = {"kneser-ney", "kneser-ney-original", "witten-bell", "linear"}
# SRILM's bound: a history that leaves less than this for unseen tokens is taken to leave nothing.
_LEAST_LEFT = 3e-6


def estimate(
    counts: Counts,
    smoothing: str,
    order: int | None = None,
    cutoffs: Sequence[int] = (),
    held_out: Corpus | None = None,
    additive_constant: float = 0.5,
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
    if smoothing == "linear":
        linear = fit_linear(counts, order, held_out)

    probabilities: Floats = np.array([1 / predictable])
    logprobs, backoffs, listed = [], [], []
    opens_sentence = counts.levels[0].token == start
    for n, level in enumerate(counts.levels[:order], 1):
        frequency = level.frequency
        if n > 1:
            opens_sentence = opens_sentence[level.history]
        if smoothing.startswith("kneser-ney") and n < order:
            # A shorter n-gram counts its distinct left neighbours; one that begins with <s> has none.
            neighbours = np.bincount(counts.levels[n].suffix, minlength=len(frequency))
            frequency = np.where(opens_sentence, frequency, neighbours)
        frequency = np.where((level.token == start) | (level.token == counts.unknown), 0, frequency)
        listed.append(counts.known(n) & (frequency >= least_count(cutoffs, n)))

        total = sums(level.history, frequency, len(probabilities))
        kinds = sums(level.history, frequency > 0, len(probabilities))
        kept: Floats | Ints = frequency
        if smoothing.startswith("kneser-ney"):
            table = discounts.kneser_ney(discounts.counts_of_counts(frequency), n, smoothing == "kneser-ney")
            kept = frequency - table.take(frequency, mode="clip")
        elif smoothing == "good-turing":
            table = discounts.good_turing(discounts.counts_of_counts(frequency), n)
            kept = frequency * table.take(frequency, mode="clip")
        elif smoothing == "additive":
            kept = np.where(frequency > 0, frequency + additive_constant, 0)
            total += additive_constant * predictable
        elif smoothing == "linear":
            kept = frequency * linear[n - 1, bucket(total)][level.history]
        else:
            total += kinds
        probabilities, weights = _distribute(
            level, kept, total, listed[-1], probabilities, smoothing in _INTERPOLATED, kinds, predictable
        )
        if n == 1:
            probabilities[[start, counts.unknown]] = 0
        logprobs.append(log10(probabilities))
        backoffs.append(log10(weights))
    return _assemble(counts, logprobs, [*backoffs[1:], np.zeros_like(logprobs[-1])], listed)


def least_count(cutoffs: Sequence[int], order: int) -> int:
    """The count that an n-gram of this order needs to be listed."""
    return max(1, cutoffs[min(order, len(cutoffs)) - 1]) if cutoffs else 1


def _distribute(
    level: Level,
    kept: Floats | Ints,
    total: Floats,
    listed: Bools,
    below: Floats,
    interpolated: bool,
    kinds: Floats,
    predictable: int,
) -> tuple[Floats, Floats]:
    """The probability of every counted n-gram, listed or not, and the back-off weight of every history.

    An n-gram's own share is kept / total. What its history has left goes to the shorter history's
    distribution `below`: over all tokens when interpolating, else over those not listed.
    """
    history, size = level.history, len(total)
    total = np.maximum(total, 1)
    lower = below[level.suffix]
    own = sums(history, kept * listed, size)
    room = np.maximum(1 - sums(history, lower * listed, size), np.finfo(np.float64).eps)
    shared = 1 - sums(history, kept, size) / total if interpolated else np.zeros(size)

    # A history must leave something for tokens never seen after it. SRILM's remedies are to stop
    # interpolating, and failing that to count one more observation.
    incomplete = kinds < predictable
    shared[incomplete & (1 - own / total - shared * (1 - room) < _LEAST_LEFT)] = 0
    total = np.where(incomplete & (1 - own / total < _LEAST_LEFT), total + 1, total)

    left = 1 - own / total - shared * (1 - room)
    number = sums(history, listed, size)
    full = number == predictable
    weights = np.where(full | (number == 0), 1, left / room)
    probabilities = kept / total[history] + shared[history] * lower
    if len(below) == 1 and full[0]:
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
    keys = [np.array([-1])]
    nodes: Ints = np.zeros(1, np.int64)
    for level, keep in zip(levels, listed, strict=True):
        first = sum(map(len, keys))
        keys.append(nodes[level.history[keep]] * size + level.token[keep])
        nodes = np.cumsum(keep) + (first - 1)

    def joined(values: list[Floats]) -> Floats:
        return np.concatenate([np.zeros(1, np.float32), *(v[k] for v, k in zip(values, listed, strict=True))])

    sizes = list(map(len, keys[1:]))
    return Model(counts.vocabulary, sizes, np.concatenate(keys), joined(logprobs), joined(backoffs))

"""The weights of linear interpolation (Jelinek and Mercer 1980), fitted by expectation maximisation.

p(w | h) = weight * c(h w) / c(h) + (1 - weight) * p(w | shorter h), down to the uniform distribution.
Histories of one order share a weight when their counts lie between the same powers of two.
"""

import logging

import numpy as np

from morphgrid.arrays import Floats, Ints, find, sums
from morphgrid.errors import UserError
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import Counts
from morphgrid.ngram.memory import check_memory
from morphgrid.ngram.names import END, START, escape
from morphgrid.ngram.trie import Level, whole_trie

log = logging.getLogger(__name__)

_BUCKETS = 33
_MOST_EVENTS = 100_000
_ROUNDS = 50
_BYTES_EACH = 60

# For one order and each token to predict: the count of its n-gram, and of that n-gram's history.
_Events = tuple[Floats, Floats]


def bucket(totals: Floats) -> Ints:
    """Return each history's bucket: 0 if it is unseen, then 1, 2, 2, 3, 3, ... for counts 1, 2, 3, ..."""
    return np.frexp(totals)[1]


def fit_linear(counts: Counts, order: int, held_out: Corpus | None) -> Floats:
    """Return the weight for each order and bucket. With no held-out text, each token is held out in turn."""
    size = sum(len(ngrams) for n in range(2, order + 1) for ngrams in counts.walk(n))
    check_memory("`linear` smoothing", size, _BYTES_EACH, "Choose another smoothing, or a lower order.")
    levels, frequencies = whole_trie(counts, order)
    totals = [sums(levels[n].history, f, len(frequencies[n - 1])) for n, f in enumerate(frequencies)]
    if held_out is None:
        events = _left_out(levels, frequencies, totals)
    else:
        events = _held_out(counts.vocabulary, levels, frequencies, totals, held_out)
    estimates = [seen / np.maximum(total, 1) for seen, total in events]
    buckets = [bucket(total) for _, total in events]

    weights = np.full((order, _BUCKETS), 0.5)
    weights[:, 0] = 0
    for _ in range(_ROUNDS):
        mixed = [np.full(len(estimates[0]), 1 / (len(counts.vocabulary) - 1))]
        for n in range(order):
            mixed.append(mixed[n] + weights[n, buckets[n]] * (estimates[n] - mixed[n]))
        # The posterior probability that no longer history produced the token.
        reached = np.ones_like(mixed[0])
        for n in reversed(range(order)):
            produced = reached * weights[n, buckets[n]] * estimates[n] / mixed[n + 1]
            used, tried = sums(buckets[n], produced, _BUCKETS)[1:], sums(buckets[n], reached, _BUCKETS)[1:]
            # Two pseudo-counts at the order's mean keep a rare bucket's weight away from 0 and 1.
            mean = (used.sum() + 1) / (tried.sum() + 2)
            weights[n, 1:] = (used + 2 * mean) / (tried + 2)
            reached = reached - produced
    for n in range(order):
        shown = ", ".join(f"{2 ** (b - 1)}+: {weights[n, b]:.3f}" for b in np.unique(bucket(totals[n])) if b)
        log.info("%d-grams: linear weights by the history's count: %s", n + 1, shown)
    return weights


def _held_out(
    vocabulary: list[str], levels: list[Level], frequencies: list[Ints], totals: list[Floats], text: Corpus
) -> list[_Events]:
    if not len(text):
        raise UserError("The held-out text is empty: give one with a sentence a line, or none.")
    index = {word: i for i, word in enumerate(vocabulary)}
    ids = np.array([index.get(escape(word), -1) for word in text.vocabulary], np.int32)
    tokens = text.framed(ids, index[START], index[END])
    scored = (tokens >= 0) & (tokens != index[START])
    base = len(levels[0].token)
    histories: Ints = np.zeros(len(tokens), np.int64)
    events: list[_Events] = []
    for level, frequency, total in zip(levels, frequencies, totals, strict=False):
        queries = np.where((histories >= 0) & (tokens >= 0), histories * base + tokens, -1)
        nodes = find(level.history.astype(np.int64) * base + level.token, queries)
        events.append((np.append(frequency, 0.0)[nodes[scored]], np.append(total, 0.0)[histories[scored]]))
        histories = np.roll(nodes, 1)
    return events


def _left_out(levels: list[Level], frequencies: list[Ints], totals: list[Floats]) -> list[_Events]:
    """Return leave-one-out events: evenly spaced tokens of the text, with the counts of the rest of it."""
    unigrams = frequencies[0]
    # In a vocabulary taken from the text, a token seen once would be unknown, and is not scored.
    least = 1 if np.count_nonzero(unigrams) < len(unigrams) - 2 else 2
    step = max(1, int(unigrams.sum()) // _MOST_EVENTS)
    events: list[_Events] = []
    nodes: Ints = np.zeros(0, np.int64)
    for n in reversed(range(len(frequencies))):
        level = levels[n]
        # Tokens whose longest n-gram is of this order: those that no longer n-gram accounts for.
        ending = frequencies[n].astype(np.float64)
        if n + 1 < len(frequencies):
            ending -= sums(levels[n + 1].suffix, frequencies[n + 1], len(ending))
        ends = np.cumsum(ending * (unigrams[level.token] >= least))
        fresh = np.searchsorted(ends, np.arange(0, ends.max(initial=0), step), side="right")
        nodes = np.append(nodes, fresh)
        events.append((frequencies[n][nodes] - 1.0, totals[n][level.history[nodes]] - 1))
        nodes = level.suffix[nodes]
    return [
        (np.pad(seen, (0, len(nodes) - len(seen))), np.pad(total, (0, len(nodes) - len(total))))
        for seen, total in reversed(events)
    ]

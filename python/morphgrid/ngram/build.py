"""Building a model from lists of n-grams or from part of another model, and normalising it."""

from collections.abc import Sequence

import numpy as np

from morphgrid.arrays import Bools, Floats, Ints, distinct, find, sums
from morphgrid.ngram.model import LOG_ZERO, Model


def log10(probabilities: Floats) -> Floats:
    """Return logarithms as a model stores them, with ARPA's -99 for zero."""
    logs = np.empty(len(probabilities), np.float32)
    with np.errstate(divide="ignore"):
        np.log10(probabilities, out=logs)
    return np.maximum(logs, LOG_ZERO, out=logs)


def skeleton(vocabulary: list[str], tables: Sequence[Ints]) -> tuple[Model, list[Ints]]:
    """Return a model of the n-grams in the tables' rows and all their histories, and each row's node.

    Its log probabilities are NaN and its log back-off weights 0, for the caller to fill in.
    """
    size = len(vocabulary)
    levels: list[Ints] = [np.arange(size, dtype=np.int64)]
    nodes: list[Ints] = [table[:, 0].astype(np.int64) + 1 for table in tables]
    for column in range(1, max(table.shape[1] for table in tables)):
        keys = {i: nodes[i] * size + t[:, column] for i, t in enumerate(tables) if t.shape[1] > column}
        first = 1 + sum(map(len, levels))
        levels.append(distinct(np.concatenate(list(keys.values()))))
        for i, queries in keys.items():
            nodes[i] = first + find(levels[-1], queries)
    every = np.concatenate([np.array([-1]), *levels])
    logprobs = np.full(len(every), np.nan, np.float32)
    logprobs[0] = 0
    return Model(vocabulary, list(map(len, levels)), every, logprobs, np.zeros_like(logprobs)), nodes


def scores_in(model: Model, other: Model, ids: Ints) -> Floats:
    """Return `model`'s log10 probability of each node of `other`, whose token t is the model's `ids[t]`."""
    logprobs, states = np.zeros(len(other.keys)), np.zeros(len(other.keys), np.int32)
    for level in other.levels:
        histories, tokens = other.split(level)
        logprobs[level], states[level] = model.advance(states[histories], ids[tokens])
    return logprobs


def select(model: Model, keep: Bools) -> Model:
    """Return the model of the marked nodes, which must include every unigram and each one's history."""
    if keep.all():
        return Model(model.vocabulary, model.sizes, model.keys, model.logprobs.copy(), model.backoffs.copy())
    nodes = np.flatnonzero(keep)
    histories, tokens = model.split(nodes[1:])
    keys = np.append(-1, (np.cumsum(keep) - 1)[histories] * len(model.vocabulary) + tokens)
    sizes = [int(keep[level].sum()) for level in model.levels]
    return Model(model.vocabulary, sizes, keys, model.logprobs[nodes], model.backoffs[nodes])


def normalise(model: Model) -> Model:
    """Set the back-off weights, in place, so that every history sums to one."""
    everything = np.ones(len(model.vocabulary), np.bool_)
    model.backoffs[:] = 0
    for level in model.levels[1:]:
        histories, owners, listed = np.unique(model.split(level)[0], return_inverse=True, return_counts=True)
        taken = sums(owners, model.probabilities(level), len(histories))
        # Subtract from the shorter history's real total, not from 1: the remainder may be smaller than the
        # rounding error of that total.
        total = model.mass(model.links[histories], everything)
        room = total - sums(owners, model.lower_probabilities(level), len(histories))
        full = (listed >= len(everything) - 1) | (room <= 0)
        left = np.maximum(1 - taken, np.finfo(np.float32).eps)
        model.backoffs[histories] = log10(np.divide(left, room, out=np.ones_like(left), where=~full))
        # Where every token is listed there is nothing to back off to, so the listed ones share the rest.
        model.logprobs[level] -= np.where(full, log10(taken), 0)[owners]
    return model

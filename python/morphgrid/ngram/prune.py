"""Entropy pruning (Stolcke 1998)."""

import logging

import numpy as np

from morphgrid.arrays import Floats, sums
from morphgrid.errors import UserError
from morphgrid.ngram.build import normalise, select
from morphgrid.ngram.model import Model
from morphgrid.ngram.names import START

log = logging.getLogger(__name__)


def prune(model: Model, threshold: float | None = None, size: int | None = None) -> Model:
    """Drop n-grams whose loss raises perplexity by a share below `threshold`, and keep at most `size`.

    `size` counts all orders. Unigrams are never dropped, nor is the history of an n-gram that stays.
    """
    if threshold is not None and not threshold >= 0:
        raise UserError(f"The pruning threshold is {threshold}: choose 0 or more, such as 1e-7.")
    if not threshold and (size is None or size >= sum(model.sizes)):
        return model
    worth = _worth(model)
    keep = worth >= (threshold or -np.inf)
    if size is not None:
        if size < model.sizes[0]:
            log.warning("Keeping all %d unigrams, though %d n-grams were asked for", model.sizes[0], size)
        # Among equals a history comes before its extensions, as its node's number is lower.
        keep[np.argsort(-worth, kind="stable")[1 + max(size, model.sizes[0]) :]] = False
    return normalise(select(model, keep))


def _worth(model: Model) -> Floats:
    """The relative rise in perplexity from dropping each n-gram, or from the dearest that needs it."""
    worth = np.full(len(model.keys), np.inf)
    # The probability of each history. A sentence starts as often as one ends.
    reach = model.probabilities(slice(None))
    reach[1 + model.vocabulary.index(START)] = reach[1 + model.end]
    for level in model.levels[1:]:
        histories = model.split(level)[0]
        own, lower = model.probabilities(level), model.lower_probabilities(level)
        reach[level] *= reach[histories]
        left = np.maximum(1 - sums(histories, own, level.start), 0)[histories]
        room = np.maximum(1 - sums(histories, lower, level.start), 0)[histories]
        weight = np.log10((left + own) / (room + lower))
        change = own * (np.log10(lower / own) + weight) + left * (weight - model.backoffs[histories])
        worth[level] = np.expm1(-np.log(10) * reach[histories] * change)
    # While `a b c d` stays, so does its history `a b c` and, as in SRILM, that history's suffix `b c`.
    needed = np.full(len(worth), -np.inf)
    for level in model.levels[:0:-1]:
        worth[level] = np.maximum(worth[level], needed[level])
        np.maximum.at(needed, model.split(level)[0], worth[level])
        np.maximum.at(needed, model.links[level], needed[level].copy())
    return worth

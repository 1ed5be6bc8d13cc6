"""Entropy pruning (Stolcke 1998)."""

import logging

import numpy as np

from morphgrid.arrays import Floats, Ints, sums
from morphgrid.errors import UserError
from morphgrid.ngram.build import normalise, select
from morphgrid.ngram.model import Model
from morphgrid.ngram.names import END, START

log = logging.getLogger(__name__)


def prune(model: Model, threshold: float | None = None, size: int | None = None) -> Model:
    """Drop each n-gram whose removal raises perplexity by a share below `threshold`. Keep at most `size`.

    `size` counts all orders. Unigrams are never dropped, nor is the history of an n-gram that stays.
    """
    check_threshold(threshold)
    if not is_pruning(sum(model.sizes), threshold, size):
        return model
    worth = np.full(len(model.keys), np.inf)
    reach = model.probabilities(slice(None))
    reach[model.levels[0]] = history_probabilities(model.vocabulary, reach[model.levels[0]])
    for level in model.levels[1:]:
        histories = model.split(level)[0]
        own, lower = model.probabilities(level), model.lower_probabilities(level)
        worth[level] = perplexity_rise(histories, own, lower, model.backoffs, reach)
        reach[level] *= reach[histories]
    return prune_by_worth(model, worth, threshold, size)


def check_threshold(threshold: float | None) -> None:
    if threshold is not None and not threshold >= 0:
        raise UserError(f"The pruning threshold is {threshold}: choose 0 or more, such as 1e-7.")


def is_pruning(ngrams: int, threshold: float | None, size: int | None) -> bool:
    """Return whether these settings ask for any pruning of a model with this number of n-grams."""
    return bool(threshold) or (size is not None and size < ngrams)


def history_probabilities(vocabulary: list[str], probabilities: Floats) -> Floats:
    """Return the probability of each token as a history. A sentence starts as often as one ends."""
    reach = probabilities.copy()
    reach[vocabulary.index(START)] = reach[vocabulary.index(END)]
    return reach


def perplexity_rise(history: Ints, own: Floats, lower: Floats, backoffs: Floats, reach: Floats) -> Floats:
    """Return the relative rise in perplexity from dropping each n-gram. Give all n-grams of each history.

    `own` is p(c | a b) and `lower` is p(c | b) for each n-gram `a b c`. `backoffs` has each history's log10
    back-off weight, and `reach` has the probability of the history itself.
    """
    left = np.maximum(1 - sums(history, own, 0), 0).take(history)
    room = np.maximum(1 - sums(history, lower, 0), 0).take(history)
    weight = np.log10((left + own) / (room + lower))
    change = own * (np.log10(lower / own) + weight) + left * (weight - backoffs.take(history))
    rise: Floats = np.expm1(-np.log(10) * reach.take(history) * change)
    return rise


def prune_by_worth(model: Model, worth: Floats, threshold: float | None, size: int | None) -> Model:
    """Return the pruned model. `worth` is each node's `perplexity_rise`, and is infinite for unigrams."""
    # While `a b c d` stays, so does its history `a b c` and, as in SRILM, that history's suffix `b c`.
    needed = np.full(len(worth), -np.inf)
    for level in model.levels[:0:-1]:
        worth[level] = np.maximum(worth[level], needed[level])
        np.maximum.at(needed, model.split(level)[0], worth[level])
        np.maximum.at(needed, model.links[level], needed[level].copy())
    keep = worth >= (threshold or -np.inf)
    if size is not None:
        if size < model.sizes[0]:
            log.warning("Keeping all %d unigrams, though %d n-grams were asked for", model.sizes[0], size)
        # Among equals a history comes before its extensions, as its node's number is lower.
        keep[np.argsort(-worth, kind="stable")[1 + max(size, model.sizes[0]) :]] = False
    return normalise(select(model, keep))

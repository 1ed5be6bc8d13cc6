"""Adding missing suffixes for KenLM, which needs `b c` wherever `a b c` is listed. Pruning may drop it."""

import logging

import numpy as np

from morphgrid.ngram.build import scores_in, skeleton
from morphgrid.ngram.model import Model

log = logging.getLogger(__name__)


def loadable_by_kenlm(model: Model) -> Model:
    """Return the model itself, or if KenLM would refuse it, one that scores alike and lists every suffix."""
    # Nodes of order 3 and up whose suffix is not listed.
    orphans = {
        n: level.start + np.flatnonzero(model.links[level] < model.levels[n - 2].start)
        for n, level in enumerate(model.levels[2:], 3)
    }
    at_most = [
        sum(len(nodes) for n, nodes in orphans.items() if n > order) for order in range(1, model.order + 1)
    ]
    if _fits(model.sizes, at_most):
        return model
    tables = [model.ngrams(level, n) for n, level in enumerate(model.levels, 1)]
    tables += [model.ngrams(nodes, n) for order, nodes in orphans.items() for n in range(2, order)]
    closed, nodes = skeleton(model.vocabulary, tables)
    if _fits(model.sizes, [after - before for before, after in zip(model.sizes, closed.sizes, strict=True)]):
        return model
    closed.logprobs[:] = scores_in(model, closed, np.arange(len(model.vocabulary)))
    closed.backoffs[np.concatenate(nodes[: model.order])] = model.backoffs[1:]
    added = len(closed.keys) - len(model.keys)
    log.warning("Added %d n-grams so that KenLM can load the model; they change no score", added)
    return closed


def _fits(sizes: list[int], missing: list[int]) -> bool:
    """Return whether KenLM can add the missing n-grams itself, in hash tables 1.5 times each order's size."""
    return all(
        extra == 0 or extra + 1 < size // 2 for size, extra in zip(sizes[1:], missing[1:], strict=True)
    )

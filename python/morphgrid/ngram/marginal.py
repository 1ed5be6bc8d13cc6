"""The model of a lower order that is closest to a given one.

Dropping the higher orders would not give it, because the lower orders are only made for backing off.
Kneser-Ney's count left neighbours instead of occurrences, and additive smoothing's are far too sharp.
"""

import numpy as np

from morphgrid.arrays import Floats, sums
from morphgrid.ngram.build import log10, normalise
from morphgrid.ngram.model import Model

_MOST_STEPS = 50
_TOLERANCE = 1e-3


def marginal(model: Model, order: int) -> Model:
    """Return a model of `order` whose longest n-grams have their relative frequency in `model`'s output."""
    if order >= model.order:
        return model
    visits, taken = _stationary_shares(model)
    for level in model.levels[: order - 1 : -1]:
        taken += sums(model.links[level], taken[level], len(taken))
    for level in model.levels[order - 1 :][::-1]:
        visits += sums(model.links[level], visits[level], len(visits))
    top = model.levels[order - 1]
    reached = visits[model.split(top)[0]]
    logprobs = model.logprobs[: top.stop].copy()
    logprobs[top] = log10(np.divide(taken[top], reached, out=model.probabilities(top), where=reached > 0))
    keys = np.array(model.keys[: top.stop])
    return normalise(Model(model.vocabulary, model.sizes[:order], keys, logprobs, np.zeros_like(logprobs)))


def _stationary_shares(model: Model) -> tuple[Floats, Floats]:
    """Return the stationary share of tokens that follow each state, and the share that each node emits.

    A token is emitted by the longest n-gram that matches it. So the mass that backs off from `a b` to `b`
    goes to the tokens listed after `b`, except for those that are also listed after `a b`.
    """
    size, ngrams = len(model.keys), slice(1, None)
    histories, tokens = model.split(ngrams)
    own = model.probabilities(ngrams)
    weights = 10.0 ** model.backoffs[: model.levels[-1].start].astype(np.float64)
    longer = slice(model.levels[0].stop, None)
    above = histories[longer.start - 1 :]
    shadowed = weights[above] * model.lower_probabilities(longer)
    following = np.where(tokens == model.end, model.start, model.advance(histories, tokens)[1])

    visits, after, taken = np.zeros((3, size))
    visits[model.start] = after[model.start] = 1
    for _ in range(_MOST_STEPS):
        # Damping leaves the fixed point unchanged, and keeps a periodic model from oscillating for ever.
        visits = 0.8 * after + 0.2 * visits
        passing = visits[: len(weights)].copy()
        for level in model.levels[-2::-1]:
            passing += sums(model.links[level], passing[level] * weights[level], len(passing))
        taken[ngrams] = passing[histories] * own
        taken -= sums(model.links[longer], passing[above] * shadowed, size)
        np.maximum(taken, 0, out=taken)
        after = sums(following, taken[ngrams], size) / taken.sum()
        if np.abs(after - visits).sum() < _TOLERANCE:
            break
    return visits, taken

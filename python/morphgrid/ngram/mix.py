"""Mixtures of models, merged into one back-off model (static interpolation)."""

from collections.abc import Sequence

import numpy as np

from morphgrid.arrays import Floats
from morphgrid.errors import UserError
from morphgrid.ngram.build import log10, normalise, scores_in, skeleton
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.memory import check_memory
from morphgrid.ngram.model import Model

_MOST_ROUNDS = 1000
_BYTES_EACH = 80


def fit_weights(models: Sequence[Model], held_out: Corpus) -> list[float]:
    """Return the weights that make the held-out text likeliest, by expectation maximisation.

    A model gives probability zero to a token outside its vocabulary; a token that no model knows is skipped.
    """
    if not len(held_out):
        raise UserError("The held-out text is empty: give one with a sentence a line.")
    probabilities = np.nan_to_num([10.0 ** model.score_corpus(held_out) for model in models])
    probabilities = probabilities[:, probabilities.any(axis=0)]
    weights = np.full(len(models), 1 / len(models))
    for _ in range(_MOST_ROUNDS):
        shares = weights[:, None] * probabilities
        previous, weights = weights, (shares / shares.sum(axis=0)).mean(axis=1)
        if np.abs(weights - previous).max() < 1e-7:
            break
    return [float(weight) for weight in weights]


def mix(models: Sequence[Model], weights: Sequence[float]) -> Model:
    """Return one model with all the models' n-grams, each at the weighted sum of their probabilities.

    Other n-grams back off, so they only approximate that sum. A model of weight 0 is left out, and its
    vocabulary with it.
    """
    if len(weights) != len(models) or not all(w >= 0 for w in weights) or abs(sum(weights) - 1) > 1e-3:
        raise UserError(
            f"The weights {list(weights)} are not valid for {len(models)} models: "
            "give one weight for each model. They must not be negative, and must sum to 1."
        )
    parts = [(model, weight / sum(weights)) for model, weight in zip(models, weights, strict=True) if weight]
    advice = "Give the models cut-offs or a lower order, or estimate one pruned model of all their texts."
    check_memory("The mixture", sum(sum(model.sizes) for model, _ in parts), _BYTES_EACH, advice)
    vocabulary = sorted({word for model, _ in parts for word in model.vocabulary})
    index = {word: i for i, word in enumerate(vocabulary)}
    common = [np.array([index[word] for word in model.vocabulary], np.int32) for model, _ in parts]
    tables = [
        ids[model.ngrams(level, order)]
        for (model, _), ids in zip(parts, common, strict=True)
        for order, level in enumerate(model.levels, 1)
    ]
    mixed, _ = skeleton(vocabulary, tables)
    del tables

    total: Floats = np.zeros(len(mixed.keys))
    for (model, weight), ids in zip(parts, common, strict=True):
        own = np.full(len(vocabulary), -1, np.int32)
        own[ids] = np.arange(len(ids))
        total += weight * np.nan_to_num(10.0 ** scores_in(model, mixed, own))
    mixed.logprobs[1:] = log10(total[1:])
    return normalise(mixed)

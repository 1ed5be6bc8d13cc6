"""Using a model's <unk> for those tokens of a recogniser that the model lacks."""

from collections.abc import Sequence

import numpy as np

from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.model import Model
from morphgrid.ngram.names import UNKNOWN


def open_vocabulary(corpus: Corpus, vocabulary: Sequence[str] | None) -> tuple[Corpus, list[str]]:
    """Return the text with <unk> for each token outside the vocabulary, and the vocabulary with <unk>."""
    if vocabulary is None:
        return corpus, [*corpus.vocabulary, UNKNOWN]
    known = set(vocabulary)
    spellings = [[token if token in known else UNKNOWN] for token in corpus.vocabulary]
    return corpus.respell(spellings), [*vocabulary, UNKNOWN]


def share_unknown(model: Model, among: int) -> Model:
    """Divide the probability of <unk>, which covers all unknown tokens together, by `among`."""
    if among < 2 or UNKNOWN not in model.vocabulary:
        return model
    logprobs = model.logprobs.copy()
    logprobs[1:][model.split(slice(1, None))[1] == model.vocabulary.index(UNKNOWN)] -= np.log10(among)
    return Model(model.vocabulary, model.sizes, model.keys, logprobs, model.backoffs)


def with_unknown_as(model: Model, tokens: Sequence[str]) -> Model:
    """Add each token that the model lacks as a unigram with <unk>'s probability, so that a graph has it."""
    missing = [token for token, number in zip(tokens, model.ids(tokens), strict=True) if number < 0]
    if not missing or UNKNOWN not in model.vocabulary:
        return model
    old, added = len(model.vocabulary), len(missing)
    histories, last = model.split(slice(1 + old, None))
    histories += added * (histories > old)
    places = np.full(added, 1 + old)
    return Model(
        [*model.vocabulary, *missing],
        [old + added, *model.sizes[1:]],
        np.concatenate([np.arange(-1, old + added), histories * (old + added) + last]),
        np.insert(model.logprobs, places, model.logprobs[1 + model.vocabulary.index(UNKNOWN)]),
        np.insert(model.backoffs, places, 0),
    )

"""Bits per character, and an n-gram model to compare a network with."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from morphgrid.arrays import Floats, offsets
from morphgrid.neural_lm.text import Text
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import count
from morphgrid.ngram.estimate import estimate


def bits_per_character(log_probabilities: Floats | Sequence[float], characters: int) -> float:
    """Return the bits for each character, given the natural log probabilities of all of a text's parts."""
    return -float(np.sum(log_probabilities)) / math.log(2) / characters


def ngram_scores(training: Text, order: int, texts: Iterable[Text]) -> list[Floats]:
    """Return what `text_scores` gives for each text, but under a Kneser-Ney model of the same tokens."""
    corpus = _whole(training)
    model = estimate(count(corpus, order, corpus.vocabulary), "kneser-ney")
    return [math.log(10) * model.score_corpus(_whole(text)).astype(np.float64) for text in texts]


def _whole(text: Text) -> Corpus:
    """Return a text as one corpus. Tokens are named by number, as n-gram tokens cannot contain a space."""
    tokens, lengths = zip(
        *((chunk.tokens, np.diff(chunk.boundaries)) for chunk in text.chunks()), strict=True
    )
    names = list(map(str, range(len(text.spellings.vocabulary))))
    return Corpus(names, np.concatenate(tokens), offsets(np.concatenate(lengths)))

"""The model that spells out a word which a language model cannot say: an n-gram model of letters."""

import math
from collections.abc import Sequence

import numpy as np

from morphgrid.arrays import Floats, offsets
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.model import Model

ORDER = 6
MOST_WORDS = 250_000
_OTHER = "<other>"
"""Stands for any character that the text lacks."""
_CODE_POINTS = 0x110000


def train_spelling(words: Sequence[str]) -> Model:
    """Estimate a Kneser-Ney model of a text's distinct words, or of `MOST_WORDS` of them at even steps.

    Each counts once, since an unknown word resembles the rare ones.
    """
    from morphgrid.ngram.counts import count
    from morphgrid.ngram.estimate import estimate

    size = min(len(words), MOST_WORDS)
    letters = _letters([words[number * len(words) // size] for number in range(size)])
    return estimate(count(letters, ORDER, [*letters.vocabulary, _OTHER]), "kneser-ney")


def spelling_bits(model: Model, words: Sequence[str]) -> Floats:
    """Return the bits of each word's letters and of its end.

    A character that the model lacks costs `_OTHER`, and then an even choice among all of Unicode.
    """
    if not words:
        return np.zeros(0)
    letters = _letters(words)
    is_other = model.ids(letters.vocabulary) < 0
    known = letters.respell(
        [[_OTHER if own else c] for c, own in zip(letters.vocabulary, is_other, strict=True)]
    )
    firsts = letters.boundaries[:-1]
    bits: Floats = -math.log2(10) * np.add.reduceat(model.score_corpus(known), firsts + np.arange(len(words)))
    others = np.diff(offsets(is_other[letters.tokens])[letters.boundaries])
    return bits + others * math.log2(_CODE_POINTS)


def _letters(words: Sequence[str]) -> Corpus:
    """Each word as a sentence of its characters."""
    points = np.frombuffer("".join(words).encode("utf-32-le"), "<i4")
    is_used = np.bincount(points) > 0
    numbers = (np.cumsum(is_used) - 1).astype(np.int32)
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    return Corpus(list(map(chr, np.flatnonzero(is_used).tolist())), numbers[points], offsets(lengths))

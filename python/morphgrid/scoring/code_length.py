"""The bits in which a language model writes a text, whatever words the text has.

Our models have no <unk>: all their probability goes to their own tokens. So a flag comes before each word
and each sentence's end. With the probability `escape` it says that a word is spelled out, and otherwise that
the model goes on. The sentences' probabilities thus sum to at most 1, for any unit and any marks.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from morphgrid.arrays import Floats, Ints, offsets
from morphgrid.scoring.spelling import Spelling, spelling_bits


class Escape(NamedTuple):
    """The way out for a word that a model cannot say."""

    probability: float
    spelling: Spelling


def escape_probability(known: Ints, unknown: int, words: int, sentences: int) -> float:
    """Estimate how often a new word needs a token outside the vocabulary, from the text that gave it.

    `known` has the count of each token of the vocabulary, and `unknown` that of all others. A token that was
    seen once would have been unknown without that sight (Good, 1953). Laplace's rule keeps off 0 and 1.
    """
    return (min(int(np.count_nonzero(known == 1)) + unknown, words) + 1) / (words + sentences + 2)


def sentence_bits(
    sentences: Sequence[Sequence[str]], log_probabilities: Sequence[float], escape: Escape
) -> Floats:
    """Return each sentence's bits.

    `log_probabilities` has the log10 P of each word, NaN if it is unknown, and of each sentence's end.
    """
    bits = -math.log2(10) * np.array(log_probabilities) - math.log2(1 - escape.probability)
    words = [word for sentence in sentences for word in (*sentence, "")]
    unknown = np.flatnonzero(np.isnan(bits)).tolist()
    spelled = np.array([spelling_bits(escape.spelling, words[place]) for place in unknown])
    bits[unknown] = spelled - math.log2(escape.probability)
    return np.add.reduceat(bits, offsets(np.array([len(own) + 1 for own in sentences]))[:-1])


def characters(sentence: Sequence[str]) -> int:
    """Count a sentence's letters, the spaces between its words, and its end."""
    return len(" ".join(sentence)) + 1

"""The number of bits that a language model needs to encode a text, including its unknown words.

Our models have no <unk>, and give all their probability to their own tokens. So a flag is encoded before each
word and before each sentence's end. With the probability `escape` it says that the word is spelled out, and
otherwise that the model predicts what follows. The probabilities of all sentences thus sum to at most 1, for
any unit and any boundary marks.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from morphgrid.arrays import Floats, Ints, offsets
from morphgrid.scoring.spelling import Spelling, spelling_bits


class Escape(NamedTuple):
    """How an out-of-vocabulary word is encoded: the probability of the flag, and the spelling model."""

    probability: float
    spelling: Spelling


def escape_probability(known: Ints, unknown: int, words: int, sentences: int) -> float:
    """Estimate, from the training text, how often a new word needs a token outside the vocabulary.

    `known` has the count of each token of the vocabulary, and `unknown` is the total count of all others. A
    token that occurs once would have been unknown without that occurrence (Good, 1953). Add-one smoothing
    keeps the estimate away from 0 and 1.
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
    return np.add.reduceat(bits, offsets(np.array([len(sentence) + 1 for sentence in sentences]))[:-1])


def characters(sentence: Sequence[str]) -> int:
    """Count a sentence's letters, the spaces between its words, and its end."""
    return len(" ".join(sentence)) + 1

"""The model that spells out a word which a language model's vocabulary lacks.

It is a unigram model of letters, on purpose. A model with context would spell rare words more cheaply than
many cells predict them, and a cell would then gain by having a small vocabulary.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

_END, _OTHER = "<end>", "<other>"
_CODE_POINTS = 0x110000

Spelling = Mapping[str, float]
"""The bits of each character, of a word's end, and of any other character."""


def train_spelling(words: Sequence[str]) -> Spelling:
    """Count the letters of a text's distinct words. Each counts once, as unknown words resemble rare ones.

    One further count is shared evenly among all of Unicode, for the characters that the text lacks.
    """
    counts: dict[str, float] = {**Counter("".join(words)), _END: len(words)}
    total = sum(counts.values()) + 1
    return {sign: math.log2(total / count) for sign, count in (counts | {_OTHER: 1 / _CODE_POINTS}).items()}


def spelling_bits(spelling: Spelling, word: str) -> float:
    """Return the bits of a word's letters and of its end."""
    return sum(spelling.get(letter, spelling[_OTHER]) for letter in word) + spelling[_END]

"""Syllables by the sonority principle."""

import re
from collections.abc import Sequence
from functools import cache


class Syllabifier:
    """Gives each syllable one vowel and the longest onset whose sonority never falls.

    `scale` lists the consonant letters in classes, least sonorous first. A letter of `closing` is never
    part of an onset, except at the start of a word.
    """

    def __init__(self, vowels: str, scale: Sequence[str], closing: str = "") -> None:
        self._between_vowels = re.compile(f"(?<=[{vowels}])[^{vowels}]*(?=[{vowels}])")
        self._sonority = {letter: rank for rank, letters in enumerate(scale) for letter in letters}
        self._closing = closing
        self._coda = cache(self._coda_length)

    def __call__(self, word: str) -> list[str]:
        cuts = [found.start() + self._coda(found[0]) for found in self._between_vowels.finditer(word)]
        return [word[start:end] for start, end in zip([0, *cuts], [*cuts, len(word)], strict=True)]

    def _coda_length(self, cluster: str) -> int:
        start, ceiling = len(cluster), len(self._sonority)
        for place, letter in reversed(list(enumerate(cluster))):
            if letter in self._closing or self._sonority[letter] > ceiling:
                break
            start, ceiling = place, self._sonority[letter]
        return start

"""Syllables by the sonority principle."""

import re
from collections.abc import Sequence


class Syllabifier:
    """Gives each syllable one vowel and the longest onset whose sonority never falls.

    `scale` lists the consonant letters in classes, least sonorous first. A letter of `closing`, like any
    other that the scale lacks, is never part of an onset, except at the start of a word.
    """

    def __init__(self, vowels: str, scale: Sequence[str], closing: str = "") -> None:
        classes = ("".join(letter for letter in letters if letter not in closing) for letters in scale)
        onset = "".join(f"[{letters}]*+" for letters in classes if letters)
        self._find = re.compile(f"[^{vowels}]*+[{vowels}][^{vowels}]*?(?={onset}[{vowels}]|$)").findall

    def __call__(self, word: str) -> list[str]:
        return self._find(word) or [word]

"""Prefixes, stem and ending, from the language's morphological analyser."""

from collections.abc import Sequence

from morphgrid.languages.base import Morph
from morphgrid.units.segmenters import Segmenter


def cut(segmenter: Segmenter, words: Sequence[str]) -> list[list[Morph]]:
    return segmenter.language.morphemes(words)

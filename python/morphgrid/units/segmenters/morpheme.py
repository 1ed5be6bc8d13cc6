"""Stem and ending, from the language's morphological analyser."""

from collections.abc import Sequence

from morphgrid.languages.base import Morph
from morphgrid.units.segmenters import Segmenter


def cut(segmenter: Segmenter, words: Sequence[str]) -> list[list[Morph]]:
    return [_prefixes_joined(morphs) for morphs in segmenter.language.morphemes(words)]


def _prefixes_joined(morphs: list[Morph]) -> list[Morph]:
    stem = Morph("".join(morph.text for morph in morphs if morph.kind != "ending"), "stem")
    return [stem, *(morph for morph in morphs if morph.kind == "ending")]

"""Single letters."""

from collections.abc import Sequence

from morphgrid.languages.base import Morph
from morphgrid.units.segmenters import Segmenter, unlabelled


def cut(segmenter: Segmenter, words: Sequence[str]) -> list[list[Morph]]:
    return [unlabelled(word) for word in words]

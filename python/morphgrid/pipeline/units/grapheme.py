from collections.abc import Sequence

from morphgrid.languages.base import Morph
from morphgrid.pipeline.units.settings import Subword
from morphgrid.units.segmenter import Segmenter, unlabelled


class Grapheme(Subword):
    """Single letters."""

    def cut(self, segmenter: Segmenter, words: Sequence[str]) -> list[list[Morph]]:
        return [unlabelled(word) for word in words]

from collections.abc import Sequence

from morphgrid.languages.base import Morph
from morphgrid.pipeline.units.settings import Subword
from morphgrid.units.segmenter import Segmenter, unlabelled


class Syllable(Subword):
    """Syllables, by the language's rules."""

    needs_rules = True

    def cut(self, segmenter: Segmenter, words: Sequence[str]) -> list[list[Morph]]:
        return [unlabelled(segmenter.language.syllables(word)) for word in words]

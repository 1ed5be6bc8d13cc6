from collections.abc import Sequence

from pydantic import Field

from morphgrid.languages.base import Morph
from morphgrid.pipeline.units.settings import Unit
from morphgrid.settings.fields import Count
from morphgrid.units.segmenter import Segmenter


class Word(Unit):
    """Whole words."""

    size: Count | None = Field(
        None, description="The number of most frequent words to keep. By default, all are kept."
    )

    @property
    def most_words(self) -> int | None:
        return self.size

    def cut(self, segmenter: Segmenter, words: Sequence[str]) -> list[list[Morph]]:
        return [[Morph(word, "stem")] for word in words]

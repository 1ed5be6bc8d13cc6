from collections.abc import Mapping, Sequence

from pydantic import Field

from morphgrid.languages.base import Language, Morph
from morphgrid.pipeline.units.settings import Subword
from morphgrid.settings.fields import UserPath
from morphgrid.units.morph_dictionary import read_morph_dictionary
from morphgrid.units.segmenter import Segmenter


class Morpheme(Subword):
    """Stem and ending, from the language's morphological analyser."""

    needs_rules = has_affixes = True

    prefixes: bool = Field(False, description="Whether prefixes are cut off as units of their own.")
    morphs: UserPath | None = Field(
        None, description="Your own morphological dictionary. The analyser cuts only the words that it lacks."
    )

    def check_files(self, language: Language) -> None:
        if self.morphs:
            read_morph_dictionary(self.morphs, language)
        super().check_files(language)

    def train(self, segmenter: Segmenter, counts: Mapping[str, int], seed: int) -> None:
        if self.morphs:
            given, passed_over = read_morph_dictionary(self.morphs, segmenter.language)
            segmenter.fixed |= given
            if passed_over:
                cause = "heading, or hyphenated or repeated entry, of the morphological dictionary"
                segmenter.notes.append(f"left out: {cause} {passed_over:,}")

    def cut(self, segmenter: Segmenter, words: Sequence[str]) -> list[list[Morph]]:
        return segmenter.language.morphemes(words)

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Literal

from pydantic import Field

from morphgrid.errors import UserError
from morphgrid.files import own_lines, read_json, write_json, write_lines
from morphgrid.languages.base import Language, Morph
from morphgrid.pipeline.units.settings import Subword
from morphgrid.settings.fields import UserPath
from morphgrid.units.segmenter import Segmenter, unlabelled

CUTS = "given.txt"
"""The pieces of each word in the user's file."""
MODEL = "pieces.json"
"""How many of the text's words have each piece."""


class Given(Subword):
    """Your own segmentation, in any language."""

    morphs: UserPath = Field(
        description="A file of words or running text, [cut into pieces](units.md#your-own-segmentation)."
    )
    unlisted: Literal["cut", "whole"] = Field(
        "cut",
        description="Whether a word that the file lacks is cut into the pieces of the listed words, or stays "
        "whole.",
    )

    def check_files(self, language: Language) -> None:
        from morphgrid.units.given_cuts import read_cuts

        read_cuts(self.morphs, language)
        super().check_files(language)

    def train(self, segmenter: Segmenter, counts: Mapping[str, int], seed: int) -> None:
        from morphgrid.units.given_cuts import read_cuts

        cuts, form = read_cuts(self.morphs, segmenter.language)
        write_lines(segmenter.folder / CUTS, cuts.values())
        # The file may have the words of dev and test too, so only the text's words teach how to cut others.
        listed = [word for word in counts if word in cuts]
        pieces = Counter(chain.from_iterable(cuts[word].split() for word in listed))
        if pieces.total() == len(listed):
            examples = ", ".join(list(cuts)[:3])
            raise UserError(
                f"{self.morphs} cuts no word of the text. It was read as {form}, and has {examples}."
            )
        write_json(segmenter.folder / MODEL, {"words": len(listed), "morphs": pieces})
        note = f"{len(cuts):,} words are given, as {form}"
        if lacking := len(counts) - len(listed):
            share = 1 - sum(map(counts.__getitem__, listed)) / sum(counts.values())
            treatment = "are cut into the others' pieces" if self.unlisted == "cut" else "stay whole"
            note += (
                f". {lacking:,} of the text's {len(counts):,} ({share:.1%} of it) are not, and {treatment}"
            )
        segmenter.notes.append(note)

    def cut(self, segmenter: Segmenter, words: Sequence[str]) -> list[list[Morph]]:
        from morphgrid.units.morph_model import cut_morphs

        given = segmenter.loaded(CUTS, lambda path: {cut.replace(" ", ""): cut for cut in own_lines(path)})
        cuts = {word: given.get(word, word).split() for word in words}
        if self.unlisted == "cut" and (lacking := [word for word in cuts if word not in given]):
            model = segmenter.loaded(MODEL, read_json)
            cuts.update(zip(lacking, cut_morphs(model["morphs"], lacking, model["words"]), strict=True))
        return [unlabelled(cuts[word]) for word in words]

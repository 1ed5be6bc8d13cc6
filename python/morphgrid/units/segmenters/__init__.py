"""Ways to cut words. A module has `cut`, and `train` if it learns from the text."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Self

from morphgrid.files import read_json, write_json
from morphgrid.languages.base import Language, Morph
from morphgrid.units.settings import Cutting


class Segmenter:
    """Its settings and its model are files in `folder`."""

    def __init__(self, folder: Path, language: Language) -> None:
        self.folder = folder
        self.language = language
        self.settings = Cutting(**read_json(folder / "settings.json"))
        self._module = import_module(f"{__name__}.{self.settings.kind}")

    @classmethod
    def train(
        cls,
        folder: Path,
        language: Language,
        settings: Cutting,
        counts: Mapping[str, int],
        given: Mapping[str, Sequence[Morph]] | None = None,
    ) -> Self:
        """`counts` has the commonest word first. `given` cuts take the place of the segmenter's own."""
        write_json(folder / "settings.json", asdict(settings))
        whole = {word: unlabelled([word]) for word in islice(counts, settings.keep_whole)}
        write_json(folder / "fixed.json", {**(given or {}), **whole})
        segmenter = cls(folder, language)
        if hasattr(segmenter._module, "train"):
            segmenter._module.train(segmenter, counts)
        return segmenter

    @cached_property
    def _fixed(self) -> dict[str, list[Morph]]:
        return {
            word: list(map(Morph._make, cut)) for word, cut in read_json(self.folder / "fixed.json").items()
        }

    def cut(self, words: Sequence[str]) -> list[list[Morph]]:
        """For each word, pieces that join to it."""
        own = iter(self._module.cut(self, [word for word in words if word not in self._fixed]))
        cuts = [self._fixed.get(word) or next(own) for word in words]
        return cuts if self.settings.prefixes else list(map(_prefixes_joined, cuts))


def unlabelled(pieces: Sequence[str]) -> list[Morph]:
    return [Morph(piece, "stem") for piece in pieces]


def _prefixes_joined(morphs: list[Morph]) -> list[Morph]:
    if morphs[0].kind != "prefix":
        return morphs
    stem = Morph("".join(morph.text for morph in morphs if morph.kind != "ending"), "stem")
    return [stem, *(morph for morph in morphs if morph.kind == "ending")]

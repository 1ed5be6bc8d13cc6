"""Ways to cut words. A module has `cut`, and `train` if it learns from the text."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path

from morphgrid.languages.base import Language, Morph
from morphgrid.units.settings import UnitSettings


class Segmenter:
    """Its model, if it has one, is a file in `folder`."""

    def __init__(self, folder: Path, language: Language, settings: UnitSettings) -> None:
        self.folder = folder
        self.language = language
        self.settings = settings
        self._module = import_module(f"{__name__}.{settings.kind}")

    def train(self, counts: Mapping[str, int]) -> None:
        """`counts` has the commonest word first."""
        if hasattr(self._module, "train"):
            self._module.train(self, counts)

    def cut(self, words: Sequence[str]) -> list[list[Morph]]:
        """For each word, pieces that join to it."""
        pieces: list[list[Morph]] = self._module.cut(self, words)
        return pieces


def unlabelled(pieces: Sequence[str]) -> list[Morph]:
    return [Morph(piece, "stem") for piece in pieces]

"""Cutting words into pieces by some method, with its settings and its model kept in a folder."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Protocol

from morphgrid.files import read_json, write_json
from morphgrid.languages.base import Language, Morph


class Method(Protocol):
    def train(self, segmenter: "Segmenter", counts: Mapping[str, int], seed: int) -> None: ...

    def cut(self, segmenter: "Segmenter", words: Sequence[str]) -> list[list[Morph]]: ...


class Segmenter:
    def __init__(self, folder: Path, language: Language, method: Method) -> None:
        self.folder, self.language, self._method = folder, language, method
        self.notes: list[str] = []
        self.fixed: dict[str, Sequence[Morph]] = {}
        """Cuts that take the place of the method's own."""
        if (path := folder / "fixed.json").exists():
            self.fixed = {word: list(map(Morph._make, cut)) for word, cut in read_json(path).items()}

    def train(self, counts: Mapping[str, int], seed: int = 0) -> None:
        """Learn from word counts, which have the commonest word first."""
        self.folder.mkdir(parents=True, exist_ok=True)
        self._method.train(self, counts, seed)
        whole = islice(counts, getattr(self._method, "keep_whole", 0))
        self.fixed |= {word: unlabelled([word]) for word in whole}
        write_json(self.folder / "fixed.json", self.fixed)

    def cut(self, words: Sequence[str]) -> list[list[Morph]]:
        """Return, for each word, pieces that join to it. Prefixes stay with the stem unless asked for."""
        own = iter(self._method.cut(self, [word for word in words if word not in self.fixed]))
        cuts = [list(self.fixed.get(word) or next(own)) for word in words]
        return cuts if getattr(self._method, "prefixes", False) else list(map(_prefixes_joined, cuts))


def unlabelled(pieces: Sequence[str]) -> list[Morph]:
    """Make morphs of pieces that are not known as prefixes or endings."""
    return list(map(_stem, pieces))


@lru_cache(maxsize=100_000)
def _stem(text: str) -> Morph:
    return Morph(text, "stem")


def _prefixes_joined(morphs: list[Morph]) -> list[Morph]:
    if morphs[0].kind != "prefix":
        return morphs
    stem = Morph("".join(morph.text for morph in morphs if morph.kind != "ending"), "stem")
    return [stem, *(morph for morph in morphs if morph.kind == "ending")]

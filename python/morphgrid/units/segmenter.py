"""Cutting words into pieces by some method, with its settings and its model kept in a folder."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast

from morphgrid.files import read_json, write_json
from morphgrid.languages.base import LONGEST_WORD, Language, Morph

Model = TypeVar("Model")


class Method(Protocol):
    """A kind of unit: how it learns from word counts, and how it cuts words."""

    def train(self, segmenter: "Segmenter", counts: Mapping[str, int], seed: int) -> None: ...

    def cut(self, segmenter: "Segmenter", words: Sequence[str]) -> list[list[Morph]]: ...


class Segmenter:
    def __init__(self, folder: Path, language: Language, method: Method) -> None:
        self.folder, self.language, self._method = folder, language, method
        self.notes: list[str] = []
        self._loaded: dict[str, Any] = {}
        self.fixed: dict[str, Sequence[Morph]] = {}
        """Cuts that take the place of the method's own."""
        if (path := folder / "fixed.json").exists():
            self.fixed = {word: list(map(Morph._make, cut)) for word, cut in read_json(path).items()}

    def train(self, counts: Mapping[str, int], seed: int = 0) -> None:
        """Learn from word counts, which have the commonest word first."""
        self.folder.mkdir(parents=True, exist_ok=True)
        if max(map(len, counts), default=0) > LONGEST_WORD:  # An earlier release's text may have longer.
            counts = {word: count for word, count in counts.items() if len(word) <= LONGEST_WORD}
        self._method.train(self, counts, seed)
        whole = islice(counts, getattr(self._method, "keep_whole", 0))
        self.fixed |= {word: unlabelled([word]) for word in whole}
        write_json(self.folder / "fixed.json", self.fixed)

    def loaded(self, name: str, read: Callable[[Path], Model]) -> Model:
        """Return what `read` makes of a file in the folder. It is read once for all batches of words."""
        if name not in self._loaded:
            self._loaded[name] = read(self.folder / name)
        return cast(Model, self._loaded[name])

    def cut(self, words: Sequence[str]) -> list[list[Morph]]:
        """Return the pieces of each word. Prefixes are joined to the stem, unless the method has `prefixes`.

        A word longer than `LONGEST_WORD`, which another recogniser may write, is cut a stretch at a time.
        """
        if max(map(len, words), default=0) > LONGEST_WORD:
            stretches = [[w[at : at + LONGEST_WORD] for at in range(0, len(w), LONGEST_WORD)] for w in words]
            found = iter(self.cut(list(chain.from_iterable(stretches))))
            joined = (list(chain.from_iterable(islice(found, len(own)))) for own in stretches)
            return [
                unlabelled([morph.text for morph in cut]) if own[1:] else cut
                for own, cut in zip(stretches, joined, strict=True)
            ]
        own = iter(self._method.cut(self, [word for word in words if word not in self.fixed]))
        cuts = [list(self.fixed.get(word) or next(own)) for word in words]
        return cuts if getattr(self._method, "prefixes", False) else list(map(_prefixes_joined, cuts))


def unlabelled(pieces: Sequence[str]) -> list[Morph]:
    """Return the pieces as morphs of the kind "stem", for methods that tell no prefixes or endings."""
    return list(map(_stem, pieces))


@lru_cache(maxsize=100_000)
def _stem(text: str) -> Morph:
    return Morph(text, "stem")


def _prefixes_joined(morphs: list[Morph]) -> list[Morph]:
    if morphs[0].kind != "prefix":
        return morphs
    stem = Morph("".join(morph.text for morph in morphs if morph.kind != "ending"), "stem")
    return [stem, *(morph for morph in morphs if morph.kind == "ending")]

"""A run's source of pronunciations. Its folder holds phones.json, and supplied.tsv for a supplied lexicon."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path

from morphgrid.files import read_json, write_json
from morphgrid.languages import load_language
from morphgrid.languages.base import Pronunciation
from morphgrid.lexicons.aligned import Entry, read_aligned

_BATCH = 100_000


class Pronouncer:
    """Pronounces words by a language's rules, by their letters or from a supplied lexicon."""

    def __init__(self, folder: Path) -> None:
        settings = read_json(folder / "phones.json")
        self._folder = folder
        self.kind: str = settings["kind"]
        self.language = load_language(settings["language"])
        self.phones: list[list[str]] = settings["phones"]

    @staticmethod
    def create(folder: Path, kind: str, language: str, phones: list[list[str]]) -> None:
        """Write the settings from which a `Pronouncer` of this folder is loaded."""
        write_json(folder / "phones.json", {"kind": kind, "language": language, "phones": phones})

    def pronounce(
        self, words: Iterable[str], spellings: Mapping[str, Mapping[str, int]] | None = None
    ) -> Iterator[Entry]:
        """Pronounce `words` in order, skipping those with a foreign letter or not in a supplied lexicon."""
        if self.kind == "graphemic":
            letters = {letter for group in self.phones for letter in group}
            for word in words:
                if letters.issuperset(word):
                    yield word, [Pronunciation(tuple((letter,) for letter in word))]
        elif self.kind == "supplied":
            known = dict(read_aligned(self._folder / "supplied.tsv"))
            yield from ((word, known[word]) for word in words if word in known)
        else:
            remaining = filter(frozenset(self.language.alphabet).issuperset, words)
            while batch := list(islice(remaining, _BATCH)):
                found = self.language.pronounce(batch, spellings)
                yield from ((word, found[word]) for word in batch)

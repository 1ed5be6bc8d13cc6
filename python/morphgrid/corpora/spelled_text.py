"""Storing normalised sentences in a file as word ids, and writing them back as lines of text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from pathlib import Path

import numpy as np

from morphgrid.arrays import Bools, offsets
from morphgrid.errors import UserError
from morphgrid.languages.base import Language
from morphgrid.ngram import stored
from morphgrid.ngram.corpus import Corpus

MOST_WORDS = 2_000_000_000
"""In a larger text, a word's place would leave too few bits for the hash in `first_copies`."""
_END = "\udc00"
"""The token for the end of a line. It cannot be encoded in UTF-8, so it cannot be a real word."""


class SpelledText:
    """The sentences of some files. Their words are kept on disk, as indices into `spellings`."""

    def __init__(self, paths: Sequence[Path], language: Language, scratch: Path) -> None:
        self._path, size, lengths = scratch / "spellings", 0, [np.zeros(0, np.int32)]
        index: dict[str, int] = defaultdict(count().__next__, {_END: -1})
        with self._path.open("wb") as file:
            for lines in chain.from_iterable(map(_lines, paths)):
                tokens = np.fromiter(map(index.__getitem__, f" {_END} ".join([*lines, ""]).split()), np.int32)
                lengths.append(np.diff(np.flatnonzero(tokens < 0), prepend=-1).astype(np.int32) - 1)
                file.write(tokens[tokens >= 0].data)
                if (size := size + len(tokens) - len(lines)) > MOST_WORDS:
                    raise UserError(f"A text may have at most {MOST_WORDS:,} words. Give fewer sources.")
        self.boundaries = offsets(np.concatenate(lengths))
        del index[_END]
        self.spellings = list(index)
        index = defaultdict(count().__next__)
        self.plain = np.fromiter(map(index.__getitem__, map(language.plain, self.spellings)), np.int32)
        """For each spelling, the number of its plain word in `words`."""
        self.words = list(index)

    def in_plain_words(self) -> Corpus:
        """Load the whole text into memory as plain words, which takes four bytes a word."""
        tokens = np.fromfile(self._path, np.int32)
        for block in stored.slices(len(tokens)):
            tokens[block] = self.plain[tokens[block]]
        return Corpus(self.words, tokens, self.boundaries)

    def blocks(self, chosen: Bools) -> Iterator[Corpus]:
        """Yield the chosen sentences as they are spelled, a block at a time."""
        with self._path.open("rb") as file:
            for block in stored.sentence_slices(self.boundaries):
                lengths = np.diff(self.boundaries[block.start : block.stop + 1])
                tokens = np.fromfile(file, np.int32, lengths.sum())[np.repeat(chosen[block], lengths)]
                yield Corpus(self.spellings, tokens, offsets(lengths[chosen[block]]))


def write_sentences(path: Path, vocabulary: Sequence[str], parts: Iterable[Corpus]) -> None:
    """Write a text, one sentence a line."""
    words = np.array([*(f"{word} ".encode() for word in vocabulary), b"\n"], object)
    with path.open("wb") as file:
        for part in parts:
            entries = np.insert(part.tokens, part.boundaries[1:], len(vocabulary))
            file.write(b"".join(words[entries].tolist()).replace(b" \n", b"\n"))


def _lines(path: Path) -> Iterator[list[str]]:
    """Yield a file's lines in batches, small enough for their words to stay in the processor's cache."""
    with path.open(encoding="utf-8", newline="\n") as file:
        yield from iter(lambda: file.readlines(1 << 16), [])

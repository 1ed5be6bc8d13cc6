"""A tokenised text as arrays."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any

import numpy as np

from morphgrid.array_files import load_folder, save_folder
from morphgrid.arrays import Ints, offsets, ranges
from morphgrid.errors import UserError
from morphgrid.files import read_blocks, read_lines
from morphgrid.ngram.threads import in_order

# Sphinx's transcriptions put the utterance's id in brackets after the end mark.
_FRAME = re.compile(r"(?i)^(?:<s>\s*)+|(?<!\\)</s>(?:\s*</s>)*(?:\s+\(\S+\))?$")
_BETWEEN = re.compile(r"(?i)(?<=</s>)(?<!\\</s>)\s*(?=<s>)")


@dataclass(frozen=True, eq=False)
class Corpus:
    """A text in which sentence i is `tokens[boundaries[i]:boundaries[i + 1]]`, without <s> and </s>."""

    vocabulary: list[str]
    tokens: Ints
    boundaries: Ints

    def __len__(self) -> int:
        """The number of sentences."""
        return len(self.boundaries) - 1

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sequence[str]]) -> "Corpus":
        """Number the tokens of the sentences. Every sentence is kept, an empty one too."""
        index: dict[str, int] = defaultdict(count().__next__)
        lengths: list[int] = []

        def measured(sentence: Sequence[str]) -> Sequence[str]:
            lengths.append(len(sentence))
            return sentence

        tokens = np.fromiter(map(index.__getitem__, chain.from_iterable(map(measured, sentences))), np.int32)
        return cls(list(index), tokens, offsets(np.array(lengths, np.int64)))

    def respell(self, pieces: Sequence[Sequence[str]], start: Sequence[str] = ()) -> "Corpus":
        """Replace vocabulary entry i by the tokens `pieces[i]`, and begin each sentence with `start`."""
        return self.spelled_by(Corpus.from_sentences([*pieces, start]))

    def spelled_by(self, table: "Corpus") -> "Corpus":
        """Replace vocabulary entry i by sentence i of `table`, whose last sentence opens every sentence."""
        if len(table) - 1 != len(self.vocabulary):
            raise ValueError(f"{len(table) - 1} spellings for {len(self.vocabulary)} vocabulary entries")
        entries = np.insert(self.tokens, self.boundaries[:-1], len(self.vocabulary))
        starts = table.boundaries.take(entries)
        lengths = table.boundaries[1:].take(entries) - starts
        tokens = table.tokens.take(ranges(starts, lengths))
        return Corpus(table.vocabulary, tokens, offsets(lengths)[self.boundaries + np.arange(len(self) + 1)])

    def framed(self, ids: Ints, start: int, end: int) -> Ints:
        """Return the whole text with entry i written as `ids[i]`, each sentence between `start` and `end`."""
        places = np.repeat(self.boundaries, 2)[1:-1]
        return np.insert(ids[self.tokens], places, np.tile([start, end], len(self)))

    def save(self, folder: Path) -> None:
        arrays = {"tokens": self.tokens, "boundaries": self.boundaries}
        save_folder(folder, {"vocabulary": self.vocabulary}, arrays)

    @classmethod
    def load(cls, folder: Path) -> "Corpus":
        header, arrays = load_folder(folder)
        return cls(header["vocabulary"], arrays["tokens"], arrays["boundaries"])


def read_sentences(path: Path) -> Iterator[str]:
    """Yield the sentences of a text that has one a line, without any <s> and </s> around them.

    A blank line is not a sentence, and `</s> <s>` inside a line separates two sentences.
    """
    return _sentences(read_lines(path))


def _sentences(lines: Iterable[str]) -> Iterator[str]:
    for line in map(str.strip, lines):
        if "s>" in line or "S>" in line:
            yield from filter(None, (_FRAME.sub("", part).strip() for part in _BETWEEN.split(line)))
        elif line:
            yield line


def read_corpus(path: Path, threads: int = 2) -> Corpus:
    """Read a tokenised text, as `read_sentences` divides it."""
    import pyarrow as pa
    import pyarrow.compute as pc

    from morphgrid.ngram import arrow

    def tokenise(block: str) -> tuple[Any, Ints]:
        if ">" in block:
            block = "\n".join(_sentences(block.split("\n")))
        lines = pc.utf8_trim_whitespace(arrow.lines(block.encode()))
        lines = lines.take(arrow.from_numpy(np.flatnonzero(arrow.to_numpy(pc.binary_length(lines)))))
        sentences = pc.utf8_split_whitespace(lines)
        return sentences.flatten().dictionary_encode(), np.diff(arrow.to_numpy(sentences.offsets))

    done = [part for part in in_order(tokenise, read_blocks(path), threads) if len(part[1])]
    if not done:
        return Corpus.from_sentences([])
    encoded, lengths = zip(*done, strict=True)
    # Each block numbered its own tokens; this gives them common numbers, in order of first appearance.
    text = pa.chunked_array(encoded).unify_dictionaries().chunks
    del done, encoded
    tokens = np.concatenate([arrow.to_numpy(chunk.indices) for chunk in text])
    return Corpus(text[0].dictionary.to_pylist(), tokens, offsets(np.concatenate(lengths)))


def read_vocabulary(path: Path) -> list[str]:
    """Read one token a line."""
    lines = [line.split() for line in read_lines(path)]
    for number, fields in enumerate(lines, 1):
        if len(fields) > 1:
            raise UserError(
                f"{path}:{number}: a vocabulary has one token a line. Keep the first column only."
            )
    return list(chain.from_iterable(lines))

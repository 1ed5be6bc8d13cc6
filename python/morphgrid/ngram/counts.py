"""N-gram counts as a trie of sorted arrays, made once for every smoothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from morphgrid.errors import UserError
from morphgrid.ngram.arrays import Bools, Ints, run_starts
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.files import load_array, load_header, save_folder
from morphgrid.ngram.names import END, START, check_order, escape


class Level(NamedTuple):
    """The n-grams of one order, sorted. For `a b c`, the history is `a b` and the suffix is `b c`."""

    history: Ints  # a place in the level below; 0 for a unigram
    token: Ints
    suffix: Ints  # likewise
    frequency: Ints


@dataclass(frozen=True, eq=False)
class Counts:
    """The vocabulary is sorted and includes <s> and </s>.

    Tokens outside a fixed vocabulary share the id `unknown`. No n-gram with it reaches a model or
    adds to a history's total; it is here because Kneser-Ney must know that `a b` had a left neighbour.
    """

    vocabulary: list[str]
    levels: list[Level]

    @property
    def order(self) -> int:
        return len(self.levels)

    @property
    def unknown(self) -> int:
        return len(self.vocabulary)

    def known(self, order: int) -> Bools:
        """Marks the n-grams of this order that lie wholly within the vocabulary."""
        level = self.levels[order - 1]
        known: Bools = level.token != self.unknown
        return known & self.known(order - 1)[level.history] if order > 1 else known

    def predicted(self, order: int) -> Ints:
        """The frequencies of this order, with 0 for <s> and for n-grams outside the vocabulary."""
        level = self.levels[order - 1]
        return np.where(self.known(order) & (level.token != self.vocabulary.index(START)), level.frequency, 0)

    def save(self, folder: Path) -> None:
        arrays = {
            f"{name}{n}": array
            for n, level in enumerate(self.levels, 1)
            for name, array in level._asdict().items()
        }
        save_folder(folder, {"order": self.order, "vocabulary": self.vocabulary}, arrays)

    @classmethod
    def load(cls, folder: Path) -> "Counts":
        header = load_header(folder)
        levels = [
            Level(*(load_array(folder, f"{name}{n}") for name in Level._fields))
            for n in range(1, header["order"] + 1)
        ]
        return cls(header["vocabulary"], levels)


def count(corpus: Corpus, order: int, vocabulary: Sequence[str] | None = None) -> Counts:
    """Count the n-grams up to `order`. A fixed vocabulary need not list <s> and </s>."""
    check_order(order)
    if not len(corpus):
        raise UserError("The language-model text is empty: give a text with one sentence a line.")
    spelled = list(map(escape, corpus.vocabulary))
    entries = spelled if vocabulary is None else [escape(w) for w in vocabulary if w not in (START, END)]
    words = sorted({START, END, *entries})
    if len(" ".join(words).split()) != len(words):
        bad = next(word for word in words if word.split() != [word])
        raise UserError(f"The token {bad!r} is empty or holds a space, which no ARPA file can store.")
    index = {word: i for i, word in enumerate(words)}
    ids = np.array([index.get(word, len(words)) for word in spelled], np.int32)
    text = corpus.framed(ids, index[START], index[END])

    base = len(words) + 1
    root = np.zeros(base, np.int32)
    frequency = np.bincount(text, minlength=base).astype(np.int32)
    levels = [Level(root, np.arange(base, dtype=np.int32), root, frequency)]
    # The n-gram that ends at each place of the text, or -1 where the sentence so far is shorter.
    ending = text
    for _ in range(1, order):
        places = np.flatnonzero((ending[:-1] >= 0) & (text[1:] != index[START])).astype(np.int32) + 1
        keys = ending[places - 1].astype(np.int64) * base + text[places]
        ranking = np.argsort(keys)
        new = run_starts(keys[ranking])
        places = places[ranking]
        del keys, ranking
        example = places[new]
        frequency = np.diff(np.flatnonzero(new), append=len(new)).astype(np.int32)
        levels.append(Level(ending[example - 1], text[example], ending[example], frequency))
        if len(levels) < order:
            ending = np.full(len(text), -1, np.int32)
            ending[places] = np.cumsum(new, dtype=np.int32) - 1
    return Counts(words, levels)

"""N-gram counts as a trie of sorted arrays, made once for every smoothing."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from morphgrid.array_files import load_folder, save_folder
from morphgrid.arrays import Bools, Ints, run_starts, stable_sort
from morphgrid.errors import UserError
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.names import END, START, check_order, escape

log = logging.getLogger(__name__)


class Level(NamedTuple):
    """The n-grams of one order, sorted. For `a b c`, the history is `a b` and the suffix is `b c`."""

    history: Ints  # a place in the level below; 0 for a unigram
    token: Ints
    suffix: Ints  # likewise
    frequency: Ints


@dataclass(frozen=True, eq=False)
class Counts:
    """The n-gram counts of a text. The vocabulary is sorted and includes <s> and </s>.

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
        """Mark the n-grams of this order that lie wholly within the vocabulary."""
        level = self.levels[order - 1]
        known: Bools = level.token != self.unknown
        return known & self.known(order - 1)[level.history] if order > 1 else known

    def predicted(self, order: int) -> Ints:
        """Return the frequencies of this order, with 0 for <s> and for n-grams outside the vocabulary."""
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
        header, arrays = load_folder(folder)
        orders = range(1, header["order"] + 1)
        levels = [Level(*(arrays[f"{name}{n}"] for name in Level._fields)) for n in orders]
        return cls(header["vocabulary"], levels)


def count(corpus: Corpus, order: int, vocabulary: Sequence[str] | None = None) -> Counts:
    """Count the n-grams up to `order`. A fixed vocabulary need not list <s> and </s>."""
    check_order(order)
    if not len(corpus):
        raise UserError("The language-model text is empty: give a text with one sentence a line.")
    words, ids = _number_tokens(corpus.vocabulary, vocabulary)
    start = words.index(START)
    text = corpus.framed(ids, start, words.index(END))

    base = len(words) + 1
    root = np.zeros(base, np.int32)
    frequency = np.bincount(text, minlength=base).astype(np.int32)
    if frequency[-1]:
        log.warning(
            "%d of %d tokens are outside the vocabulary and not counted", frequency[-1], len(corpus.tokens)
        )
    levels = [Level(root, np.arange(base, dtype=np.int32), root, frequency)]
    # With the text's places in the order of their tokens, a stable sort by history sorts the n-grams.
    tokens, places = stable_sort(text)
    ranks = np.empty_like(places)
    ranks[places] = np.arange(len(places), dtype=np.int32)
    before = ranks[places - 1]
    del text, places, ranks
    # The n-gram that ends at each place, or -1 where the sentence so far is shorter.
    ending = tokens
    for _ in range(1, order):
        histories = ending[before]
        histories[tokens == start] = -1
        histories, ranks = stable_sort(histories)
        first = np.searchsorted(histories, np.int32(0))
        histories, ranks = histories[first:], ranks[first:]
        last = tokens[ranks]
        new = run_starts(histories) | run_starts(last)
        runs = np.flatnonzero(new)
        frequency = np.diff(runs, append=len(new)).astype(np.int32)
        levels.append(Level(histories[runs], last[runs], ending[ranks[runs]], frequency))
        if len(levels) < order:
            ending = np.full(len(tokens), -1, np.int32)
            ending[ranks] = np.cumsum(new, dtype=np.int32) - 1
    return Counts(words, levels)


def _number_tokens(seen: list[str], fixed: Sequence[str] | None) -> tuple[list[str], Ints]:
    """The model's sorted vocabulary, and the id in it of each token seen."""
    spelled = list(map(escape, seen))
    entries = spelled if fixed is None else [escape(word) for word in fixed if word not in (START, END)]
    words = pa.array([START, END, *entries], pa.string()).unique().sort()
    bad = words.filter(pc.match_substring_regex(words, r"^$|[ \t-\r]"))
    if len(bad):
        raise UserError(
            f"The token {bad[0].as_py()!r} is empty or holds a space, which no ARPA file can store."
        )
    ids = pc.index_in(pa.array(spelled, pa.string()), words).fill_null(len(words))
    return words.to_pylist(), ids.to_numpy()

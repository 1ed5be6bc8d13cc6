"""N-gram counts, which all smoothings share. They are kept in parts that need not all be in memory."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from morphgrid.array_files import load_arrays, load_folder, save_arrays, save_folder
from morphgrid.arrays import Ints, offsets, ranks, run_starts, stable_sort
from morphgrid.errors import UserError
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counting import count_pass, divide
from morphgrid.ngram.names import END, START, check_order, escape
from morphgrid.ngram.parts import Ngrams, Part, count_part
from morphgrid.ngram.shelf import Shelf
from morphgrid.ngram.stored import blocks

log = logging.getLogger(__name__)

_SPACE = re.compile(r"[ \t-\r]")
_BLOCK_TOKENS = 1 << 18
_MOST_OCCURRENCES = np.iinfo(np.int32).max

MapShards = Callable[[Callable[[list[int]], list[Part]], list[list[int]]], Iterable[list[Part]]]
"""A function like `map`, which may do its work in other processes."""


@dataclass(frozen=True, eq=False)
class Counts:
    """The n-gram counts of a text. The vocabulary is sorted and includes <s> and </s>.

    Tokens outside a fixed vocabulary share the id `unknown`. An n-gram with that id never enters a model or a
    history's total. It is counted only because Kneser-Ney must know that `a b` had a left neighbour.
    """

    vocabulary: list[str]
    order: int
    unigrams: Ints
    """The count of each token, followed by that of the unknown token."""
    parts: Sequence[Part | Path]
    """The longer n-grams. A part in a file is in memory only while it is read."""

    @property
    def unknown(self) -> int:
        return len(self.vocabulary)

    def walk(self, order: int, successors: bool = False) -> Iterator[Ngrams]:
        """Yield the n-grams of an order above 1, part by part.

        With `successors`, each n-gram also gets its number as a history of the next order. Histories are
        sorted by their last token and then by the history before it, so the n-grams that end in one token can
        be numbered as they are met. Those that end in </s> are never histories, and share the number after
        the last.
        """
        if successors:
            endings = offsets(np.concatenate([ngrams.endings for ngrams in self.walk(order + 1)]))
            free, beyond = endings[:-1], endings[-1]
            free[self.vocabulary.index(END)] = beyond
        first_history = 0
        for number, part in enumerate(self.parts):
            ngrams = Ngrams(_loaded(part), order, number, first_history)
            first_history += ngrams.histories
            if successors:
                tokens, origins = stable_sort(ngrams.token)
                numbers = free.take(tokens) + ranks(tokens)
                runs = np.flatnonzero(run_starts(tokens))
                free[tokens[runs]] += np.diff(runs, append=len(tokens))
                ngrams.successor = np.empty(len(ngrams), np.int64)
                ngrams.successor[origins] = np.minimum(numbers, beyond)
            yield ngrams

    def histories(self, order: int) -> int:
        """Return the length of an array that the histories of this order, or `successor`s, can index."""
        return 1 + sum(ngrams.histories for ngrams in self.walk(order))

    def save(self, folder: Path) -> None:
        _save(folder, self.vocabulary, self.order, self.unigrams, map(_loaded, self.parts))

    @classmethod
    def load(cls, folder: Path) -> "Counts":
        header, arrays = load_folder(folder)
        if "parts" not in header:
            return _from_trie(header["vocabulary"], header["order"], arrays)
        parts = [folder / f"{number}.part" for number in range(header["parts"])]
        return cls(header["vocabulary"], header["order"], arrays["unigrams"], parts)


def _loaded(part: Part | Path) -> Part:
    return load_arrays(part)[1] if isinstance(part, Path) else part


def _save(folder: Path, vocabulary: list[str], order: int, unigrams: Ints, parts: Iterable[Part]) -> Counts:
    folder.mkdir(parents=True, exist_ok=True)
    paths: list[Path] = []
    for part in parts:
        paths.append(folder / f"{len(paths)}.part")
        save_arrays(paths[-1], None, part)
    header = {"order": order, "parts": len(paths), "vocabulary": vocabulary}
    save_folder(folder, header, {"unigrams": np.array(unigrams)})
    return Counts(vocabulary, order, unigrams, paths)


def count(
    corpus: Corpus,
    order: int,
    vocabulary: Sequence[str] | None = None,
    folder: Path | None = None,
    threads: int = 1,
    run_shards: MapShards = map,
) -> Counts:
    """Count the n-grams up to `order`. A fixed vocabulary need not list <s> and </s>.

    With a `folder`, the counts are saved there as they are made, and are never all in memory.
    """
    check_order(order)
    if not len(corpus):
        raise UserError("The language-model text is empty: give a text with one sentence a line.")
    words, ids = _number_tokens(corpus.vocabulary, vocabulary)
    start, end, unknown = marks = words.index(START), words.index(END), len(words)
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    with Shelf(folder) as text:
        unigrams, size = np.zeros(unknown + 1, np.int64), 0
        for block in blocks(corpus, _BLOCK_TOKENS):
            text[size] = framed = block.framed(ids, start, end)
            np.add.at(unigrams, framed, 1)
            size += 1
        if unigrams.max() > _MOST_OCCURRENCES:
            raise UserError(f"A token may occur at most {_MOST_OCCURRENCES:,} times. Use less text.")
        if outside := unigrams[unknown]:
            log.warning(
                "%d of %d tokens are outside the vocabulary and not counted", outside, len(corpus.tokens)
            )

        def count_between(bounds: list[int]) -> list[Part]:
            return list(count_pass(map(text.__getitem__, range(size)), bounds, order, marks, threads))

        parts = chain.from_iterable(run_shards(count_between, divide(unigrams, end) if order > 1 else []))
        if folder:
            return _save(folder, words, order, unigrams.astype(np.int32), parts)
        return Counts(words, order, unigrams.astype(np.int32), list(parts))


def _number_tokens(seen: list[str], fixed: Sequence[str] | None) -> tuple[list[str], Ints]:
    """Return the model's sorted vocabulary, and the id in it of each token of `seen`."""
    import pyarrow as pa

    from morphgrid.ngram.arrow import strings, to_numpy

    spelled = strings(map(escape, seen))
    entries = (
        spelled if fixed is None else strings(escape(word) for word in fixed if word not in (START, END))
    )
    ordered = pa.concat_arrays([strings([START, END]), entries]).unique().sort()
    words: list[str] = ordered.to_pylist()
    if not words[0] or _SPACE.search("".join(words)):
        bad = next(word for word in words if not word or _SPACE.search(word))
        raise UserError(f"The token {bad!r} is empty or holds a space, which no ARPA file can store.")
    # Numbering by first appearance gives the vocabulary its own numbers, and other tokens higher ones.
    numbers = to_numpy(pa.concat_arrays([ordered, spelled]).dictionary_encode().indices)
    return words, np.minimum(numbers[len(words) :], len(words))


def _from_trie(vocabulary: list[str], order: int, arrays: Mapping[str, Ints]) -> Counts:
    """Convert the counts of releases up to 0.5, which stored a `trie.Level` for each order."""
    start, unigrams = vocabulary.index(START), arrays["frequency1"]
    if order == 1:
        return Counts(vocabulary, order, unigrams, [])
    # The longest n-gram at a place of the text is of the highest order, or else opens a sentence.
    tables, weights, opens = [], [], arrays["token1"] == start
    for n in range(2, order + 1):
        opens = opens[arrays[f"history{n}"]]
        places = np.flatnonzero(opens | (n == order))
        weights.append(arrays[f"frequency{n}"][places])
        tables.append(np.full((order, len(places)), start, np.int32))
        for back in range(n):
            tables[-1][back - 1] = arrays[f"token{n - back}"][places]
            places = arrays[f"history{n - back}"][places]
    rows, weight = np.concatenate(tables, axis=1), np.concatenate(weights)
    last, places = stable_sort(rows[0])
    parts = []
    for low, high in chain.from_iterable(map(pairwise, divide(unigrams, vocabulary.index(END)))):
        own = places[slice(*np.searchsorted(last, np.array([low, high], np.int32)))]
        parts.append(count_part(rows[:, own], weight[own], range(low, high), start, len(vocabulary)))
    return Counts(vocabulary, order, unigrams, parts)

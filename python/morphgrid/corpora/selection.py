"""Choosing the text that a model may learn from, without dev, test or the works that they were read from."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, compress
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from morphgrid.arrays import Bools, Ints, run_starts, stable_sort
from morphgrid.corpora.leak_report import LeakReport
from morphgrid.corpora.leaks import HeldOut, find_leaks, marked_words
from morphgrid.corpora.records import TaggedSentence
from morphgrid.corpora.sorting import SCATTER
from morphgrid.corpora.speech.prepared import Transcripts
from morphgrid.corpora.spelled_text import SpelledText
from morphgrid.errors import UserError
from morphgrid.files import write_lines
from morphgrid.languages.base import Language
from morphgrid.ngram.corpus import Corpus

T = TypeVar("T")


class Sentences(NamedTuple):
    """A source of text that `Normalizer` has written to `path`."""

    name: str
    path: Path
    documents: Sequence[tuple[str, int]]
    """Each document's name and number of sentences."""


class Selected:
    """The distinct sentences of a text that remain after selection."""

    def __init__(self, text: SpelledText, kept: Bools, removed: Counter[str], report: LeakReport) -> None:
        self._text, self._kept, self.removed, self.report = text, kept, removed, report
        counts, new_spellings = np.zeros(len(text.spellings), np.int64), []
        for part in text.blocks(kept):
            new_spellings.append(_in_order(part.tokens[counts[part.tokens] == 0]))
            np.add.at(counts, part.tokens, 1)
        self._spellings = np.concatenate(new_spellings)
        self._counts, self._words = counts[self._spellings], _in_order(text.plain[self._spellings])
        self.vocabulary = [text.words[word] for word in self._words.tolist()]
        """The plain words, in the order in which they first appear."""
        self.sizes = {"sentences": int(kept.sum()), "words": int(counts.sum()), "types": len(self._words)}

    def spellings(self) -> Iterator[tuple[str, int]]:
        """Yield each spelling with its count, in the order in which they first appear."""
        written = map(self._text.spellings.__getitem__, self._spellings)
        return zip(written, self._counts.tolist(), strict=True)

    def blocks(self) -> Iterator[Corpus]:
        """Yield the text in plain words, a block at a time."""
        numbers = np.zeros(len(self._text.words), np.int32)
        numbers[self._words] = np.arange(len(self._words))
        numbers = numbers[self._text.plain]
        for part in self._text.blocks(self._kept):
            yield Corpus(self.vocabulary, numbers[part.tokens], part.boundaries)

    def notes(self) -> list[str]:
        """Return remarks for the user."""
        return [
            f"{self.sizes['words']:,} words, {self.sizes['types']:,} types. "
            f"Removed {self.removed['duplicates']:,} duplicates, "
            f"{self.removed['leaks']:,} sentences that repeat dev or test, "
            f"and {self.removed['source_sentences']:,} more of their source",
            *self.report.notes(),
        ]


def select_text(
    sources: Sequence[Sentences],
    training: list[str] | None,
    speech: Sequence[Transcripts],
    language: Language,
    scratch: Path,
    words: int | None = None,
    seed: int = 0,
    keeps_works: bool = False,
) -> Selected:
    """Pool the sources and any `training` transcripts, and remove leaks and repeated sentences.

    If `words` is given, draw a sample of that size. With `keeps_works`, only quotations are removed, and not
    the works around them. The result reads its text from the folder `scratch`.
    """
    files = [(f"{source.name}/{name}", size) for source in sources for name, size in source.documents]
    written = sum(size for _, size in files)
    files += [] if training is None else [("training transcripts", len(training))]
    write_lines(scratch / "training.txt", training or [])
    text = SpelledText([*(source.path for source in sources), scratch / "training.txt"], language, scratch)

    plain = text.in_plain_words()
    works_end = 0 if keeps_works else int(plain.boundaries[written])
    leaks = find_leaks(plain, _held_out(speech), language, works_end, scratch)
    report = LeakReport(plain, leaks, files)
    text.boundaries, stays = leaks.remains(text.boundaries)
    del plain, leaks  # They take most of the memory.

    kept, removed = _first_of_equals(text, stays), Counter(report.totals())
    removed["duplicates"] = int(stays.sum() - kept.sum())
    if not kept.any():
        problem = "No LM text is left once dev, test and their source are removed. Add `text.sources`."
        raise UserError("\n".join([problem, *report.notes()]))
    if words:
        kept[kept.copy()] = _drawn(np.diff(text.boundaries)[kept], words, seed)
    return Selected(text, kept, removed, report)


def select_tagged(
    sentences: Sequence[TaggedSentence],
    speech: Sequence[Transcripts],
    language: Language,
    left_out: Counter[str],
) -> list[TaggedSentence]:
    """Return the tagged sentences that do not leak dev or test, and count the others in `left_out`."""
    segments, held_out = cache(language.segments), _held_out(speech)
    prompts = [list(chain(*map(segments, words))) for words in held_out.sentences]
    training = [list(chain(*map(segments, words))) for words in held_out.training]
    text = Corpus.from_sentences(sentence.segments for sentence in sentences)
    leaks = find_leaks(text, HeldOut(prompts, held_out.drawn, training), language)
    quoting, in_work = (marked_words(text.boundaries, marks) for marks in (leaks.quoting, leaks.in_work))
    kept = []
    for sentence, quotes, belongs in zip(sentences, quoting.tolist(), in_work.tolist(), strict=True):
        if quotes:
            left_out["sentences that repeat dev or test"] += 1
        elif belongs:
            left_out["other sentences of the source of dev or test"] += 1
        else:
            kept.append(sentence)
    if not kept:
        raise UserError("No tagged sentence is left once dev, test and their source are removed. Add others.")
    return kept


def describe_tagged(sentences: Sequence[TaggedSentence], left_out: Counter[str]) -> str:
    """Say how large a tagged corpus is, and what it lost."""
    size = sum(len(sentence.segments) for sentence in sentences)
    return "; ".join([f"{size:,} segments", *(f"left out {cause}: {n:,}" for cause, n in left_out.items())])


def sample(sentences: Sequence[T], lengths: Sequence[int], words: int, seed: int) -> list[T]:
    """Draw whole sentences until they have `words` words. A smaller sample is a subset of a larger one."""
    return list(compress(sentences, _drawn(np.array(lengths, np.int64), words, seed)))


def _drawn(lengths: Ints, words: int, seed: int) -> Bools:
    """Return a mask of the first sentences of a seeded shuffle that together have `words` words."""
    if words > (total := int(lengths.sum())):
        raise UserError(f"A sample of {words:,} words is asked of a text of {total:,}. Lower `words`.")
    rng, chosen = random.Random(seed), np.zeros(len(lengths), np.bool_)
    pool, left = np.arange(len(lengths)), len(lengths)
    while words > 0:
        place = rng.randrange(left)
        sentence, left = pool.item(place), left - 1
        chosen[sentence], pool[place] = True, pool[left]
        words -= lengths.item(sentence)
    return chosen


def _first_of_equals(text: SpelledText, among: Bools) -> Bools:
    """Return a mask of the sentences in `among` that do not repeat an earlier one.

    They are compared by 64-bit hashes. Among 50 M sentences, two share one by chance once in 15,000 texts.
    """
    hashes, done = np.zeros(np.count_nonzero(among), np.uint64), 0
    for part in text.blocks(among):
        starts = part.boundaries[:-1]
        places = np.arange(len(part.tokens)) - np.repeat(starts, np.diff(part.boundaries))
        keys = (places + 1 << 32 | text.plain[part.tokens]).astype(np.uint64)
        for _ in range(3):
            keys *= SCATTER
            keys ^= keys >> np.uint64(32)
        hashes[done : done + len(part)] = np.add.reduceat(keys, starts)
        done += len(part)
    order = np.argsort(hashes)
    hashes.sort()
    is_first, marks = np.zeros(len(hashes), np.bool_), among.copy()
    is_first[np.minimum.reduceat(order, np.flatnonzero(run_starts(hashes)))] = True
    marks[among] = is_first
    return marks


def _in_order(numbers: Ints) -> Ints:
    """Return the distinct numbers, in the order in which they first appear."""
    ordered, places = stable_sort(numbers)
    return numbers[np.sort(places[run_starts(ordered)])]


def _held_out(speech: Sequence[Transcripts]) -> HeldOut:
    whole = [words for corpus in speech for subset in corpus.held_out.values() for words in subset.values()]
    training = [words for corpus in speech for words in corpus.sets.get("train", {}).values()]
    inner = [words for corpus in speech for words in corpus.sentences]
    return HeldOut([*whole, *inner], any(corpus.simulated for corpus in speech), training)

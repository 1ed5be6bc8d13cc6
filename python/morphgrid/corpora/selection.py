"""Choosing the text that a model may learn from: none of dev and test, nor of the works behind them."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, islice
from typing import NamedTuple, TypeVar

from morphgrid.corpora.leak_report import LeakReport
from morphgrid.corpora.leaks import HeldOut, find_leaks, marked_words
from morphgrid.corpora.records import TaggedSentence
from morphgrid.corpora.speech.prepared import Transcripts
from morphgrid.errors import UserError
from morphgrid.languages.base import Language
from morphgrid.ngram.corpus import Corpus

T = TypeVar("T")
Document = tuple[str, list[str]]
"""A name, and sentences."""


class Selected(NamedTuple):
    sentences: dict[str, str]
    """Each distinct sentence in plain words, and as it was spelled."""
    removed: Counter[str]
    report: LeakReport

    def notes(self) -> list[str]:
        """Return remarks for the user."""
        words = Counter(chain.from_iterable(map(str.split, self.sentences)))
        return [
            f"{words.total():,} words, {len(words):,} types. "
            f"Removed {self.removed['duplicates']:,} duplicates, "
            f"{self.removed['leaks']:,} sentences that repeat dev or test, "
            f"and {self.removed['source_sentences']:,} more of their source",
            *self.report.notes(),
        ]


def as_documents(source: str, sizes: Iterable[tuple[str, int]], sentences: Iterable[str]) -> list[Document]:
    """Part a source's sentences into its documents, given each one's name and size."""
    remaining = iter(sentences)
    return [(f"{source}/{name}", list(islice(remaining, size))) for name, size in sizes]


def select_text(
    documents: Sequence[Document],
    training: list[str] | None,
    speech: Sequence[Transcripts],
    language: Language,
    words: int | None = None,
    seed: int = 0,
) -> Selected:
    """Pool the documents and any `training` transcripts, remove leaks and repeats, and draw so many words."""
    written = sum(len(lines) for _, lines in documents)
    documents = [*documents, *([] if training is None else [("training transcripts", training)])]
    spelled = [line for _, lines in documents for line in lines]
    plain = list(map(language.plain, spelled))
    text = Corpus.from_sentences(map(str.split, plain))
    leaks = find_leaks(text, _held_out(speech), language, int(text.boundaries[written]))
    report = LeakReport(text, leaks, [(name, len(lines)) for name, lines in documents])

    kept, removed = dict[str, str](), Counter(report.totals())
    for number, part in leaks.remains(text):
        line = " ".join(plain[number].split()[part]) if part else plain[number]
        removed["duplicates"] += line in kept
        kept.setdefault(line, " ".join(spelled[number].split()[part]) if part else spelled[number])
    if not kept:
        problem = "No LM text is left once dev, test and their source are removed. Add `text.sources`."
        raise UserError("\n".join([problem, *report.notes()]))
    if words:
        kept = dict(sample(list(kept.items()), [line.count(" ") + 1 for line in kept], words, seed))
    return Selected(kept, removed, report)


def select_tagged(
    sentences: Sequence[TaggedSentence],
    speech: Sequence[Transcripts],
    language: Language,
    left_out: Counter[str],
) -> list[TaggedSentence]:
    """Return the sentences that are no leak, and count the others in `left_out`."""
    segments, held_out = cache(language.segments), _held_out(speech)
    prompts = [list(chain(*map(segments, words))) for words in held_out.sentences]
    training = [list(chain(*map(segments, words))) for words in held_out.training]
    text = Corpus.from_sentences(sentence.segments for sentence in sentences)
    leaks = find_leaks(text, HeldOut(prompts, held_out.drawn, training), language)
    quoting, in_work = (marked_words(marks, text.boundaries) for marks in (leaks.quoting, leaks.in_work))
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
    """Draw whole sentences up to so many words. A smaller sample lies within a larger."""
    if words > sum(lengths):
        raise UserError(f"A sample of {words:,} words is asked of a text of {sum(lengths):,}. Lower `words`.")
    chosen = []
    for index in random.Random(seed).sample(range(len(sentences)), len(sentences)):
        if words > 0:
            chosen.append(index)
            words -= lengths[index]
    return [sentences[index] for index in sorted(chosen)]


def _held_out(speech: Sequence[Transcripts]) -> HeldOut:
    whole = [words for own in speech for subset in own.held_out.values() for words in subset.values()]
    training = [words for own in speech for words in own.sets.get("train", {}).values()]
    inner = [words for own in speech for words in own.sentences]
    return HeldOut([*whole, *inner], any(own.simulated for own in speech), training)

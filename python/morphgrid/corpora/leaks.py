"""Keeping dev and test sentences, and the works that they were read from, out of a text.

docs/leaks.md gives the method and its limits.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from morphgrid.arrays import Bools, Ints
from morphgrid.corpora.chance import first_copies
from morphgrid.corpora.key_words import Stream
from morphgrid.corpora.quotations import Quotations, find_quotations
from morphgrid.corpora.works import find_works
from morphgrid.languages.base import Language
from morphgrid.languages.number_words import number_words
from morphgrid.ngram.corpus import Corpus

SHORTEST_PART = 3
"""A sentence inside a longer utterance is held out from this length on. Any text has "да" and "что ж"."""
_LONGEST_PROMPT = 50
"""A longer utterance is cut into several prompts, so that one long recording can show its source."""
_LONGEST_SENTENCE = 300
"""A longer line is running text without punctuation. It loses the words that leak, and keeps the others."""
_LARGEST_DRAWN_WORK = 300_000
"""A simulation's source that is larger, or is most of the text, is taken for a collection and stays."""
_OWN_LIST = 0.5
"""A source of which the corpus's utterances make up more is taken for the corpus's list of sentences."""


def parts(text: str, language: Language) -> list[list[str]]:
    """Split a transcript into the sentences that are held out in addition to the whole utterance."""
    found = (list(map(language.plain, sentence)) for sentence in language.sentences(text, Counter()))
    return [sentence for sentence in found if len(sentence) >= SHORTEST_PART]


class HeldOut(NamedTuple):
    sentences: Sequence[Sequence[str]]
    """The utterances of dev and test, and their `parts`."""
    drawn: bool = False
    """Whether they were drawn at random from a whole source of text, as in a simulation."""
    training: Sequence[Sequence[str]] = ()
    """The training utterances, by which a corpus's own list of sentences is recognised."""


@dataclass(frozen=True)
class Leaks:
    """The words that must be removed from a text. The masks have an entry for each of its words."""

    prompts: list[tuple[str, ...]]
    quotations: Quotations
    """With the sentences that equal a prompt, however likely it is."""
    quoting: Bools
    """The sentences that hold a quotation, or a part of one."""
    in_work: Bools
    """The sentences of the works from which the prompts were read."""

    def remains(self, text: Corpus) -> Iterator[tuple[int, slice | None]]:
        """Yield the number of each sentence that stays, with the slice of it that does, or None for all."""
        gone = self.quoting | self.in_work
        lost = marked_words(gone, text.boundaries)
        cut = set(np.flatnonzero(lost).tolist())
        for number in np.flatnonzero(lost < np.diff(text.boundaries)).tolist():
            if number not in cut:
                yield number, None
                continue
            own = gone[text.boundaries[number] : text.boundaries[number + 1]]
            edges = np.flatnonzero(np.diff(own, prepend=True, append=True)).reshape(-1, 2)
            yield from ((number, slice(start, end)) for start, end in edges.tolist())


def marked_words(marks: Bools, boundaries: Ints) -> Ints:
    """Count the marked words between each boundary and the next."""
    return np.diff(np.searchsorted(np.flatnonzero(marks), boundaries))


def find_leaks(text: Corpus, held_out: HeldOut, language: Language, works_end: int | None = None) -> Leaks:
    """Find the held-out sentences in a text of plain words, and the works from which they were read.

    No work is looked for beyond the word `works_end`: the rest of the text loses only its quotations.
    """
    prompts = sorted({tuple(piece) for words in held_out.sentences for piece in _pieces(words)})
    index = {word: number for number, word in enumerate(text.vocabulary)}
    own = Corpus.from_sentences(prompts)
    ids = np.array([index.setdefault(word, len(index)) for word in own.vocabulary], np.int32)
    numbers = np.zeros(len(index), np.bool_)
    numbers[[index[word] for word in number_words(language) & index.keys()]] = True
    asked, fresh = Corpus(list(index), ids[own.tokens], own.boundaries), first_copies(text.tokens)

    found, words = find_quotations(text.tokens, fresh, asked, numbers), text.tokens[:works_end]
    telling = _apart(found.only(found.telling & (found.ends <= len(words))))
    width = np.ptp(telling.starts) if len(telling.starts) else 0
    is_collection = held_out.drawn and width > min(_LARGEST_DRAWN_WORK, len(words) / 2)
    works = [] if is_collection else find_works(Stream(words, text.vocabulary), fresh, telling, len(prompts))

    found = Quotations._make(map(np.concatenate, zip(found, _equal_sentences(text, asked), strict=True)))
    starts, ends = np.array(works, np.int64).reshape(-1, 2).T
    quoting = _sentences(text, found.starts, found.ends, 0)
    in_work = _sentences(text, starts, ends, 0.5)
    if held_out.training and np.count_nonzero(in_work) > len(words) / 2:
        # A text that is the corpus's own sentences stands in for its training transcripts, which may stay.
        trained = find_leaks(text, HeldOut(held_out.training), language, 0).quoting
        if (trained | quoting)[in_work].mean() > _OWN_LIST:
            in_work &= ~trained
    return Leaks(prompts, found, quoting, in_work)


def _pieces(words: Sequence[str]) -> Iterator[Sequence[str]]:
    count = -(-len(words) // _LONGEST_PROMPT)
    return (words[len(words) * n // count : len(words) * (n + 1) // count] for n in range(count))


def _apart(found: Quotations) -> Quotations:
    """Makes one of quotations that overlap, such as an utterance and its first sentence."""
    first = np.flatnonzero(found.starts >= np.append(0, np.maximum.accumulate(found.ends))[:-1])
    return found.only(first)._replace(ends=np.maximum.reduceat(found.ends, first))


def _equal_sentences(text: Corpus, prompts: Corpus) -> Quotations:
    def keys(corpus: Corpus) -> Ints:
        """Equal for equal sentences, and seldom for others."""
        totals = np.append(0, np.cumsum(corpus.tokens, dtype=np.int64))
        return np.asarray(np.diff(totals[corpus.boundaries]) * 64 + np.diff(corpus.boundaries))

    known = {prompts.tokens[a:b].tobytes(): n for n, (a, b) in enumerate(pairwise(prompts.boundaries))}
    likely = np.flatnonzero(np.isin(keys(text), keys(prompts)))
    starts, ends = text.boundaries[likely], text.boundaries[likely + 1]
    sentences = (text.tokens[a:b].tobytes() for a, b in zip(starts, ends, strict=True))
    which = np.array([known.get(sentence, -1) for sentence in sentences], int)
    equal = which >= 0
    return Quotations(starts[equal], ends[equal], which[equal], np.zeros(np.count_nonzero(equal), np.bool_))


def _sentences(text: Corpus, starts: Ints, ends: Ints, share: float) -> Bools:
    """Marks the words of each sentence of which more than `share` lies in one of the spans."""
    steps = np.zeros(len(text.tokens) + 1, np.int32)
    np.add.at(steps, starts, 1)
    np.subtract.at(steps, ends, 1)
    marked, lengths = np.cumsum(steps[:-1], dtype=np.int32) > 0, np.diff(text.boundaries)
    covered = marked_words(marked, text.boundaries)
    endless = np.repeat(lengths > _LONGEST_SENTENCE, lengths)
    return np.where(endless, marked, np.repeat(covered > share * lengths, lengths))

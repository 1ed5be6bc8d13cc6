"""Keeping dev and test sentences, and the works that they were read from, out of a text.

docs/leaks.md gives the method and its limits.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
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
from morphgrid.ngram.stored import block, sentence_slices, slices

SHORTEST_PART = 3
"""A sentence inside an utterance is held out if it has this many words. Any text has "да" and "что ж"."""
_LONGEST_PROMPT = 50
"""An utterance of more words is cut into several prompts, so that one long recording can reveal its source.
"""
_LONGEST_SENTENCE = 300
"""A line of more words is taken for text without punctuation, and loses only the words that leak."""
_LARGEST_DRAWN_WORK = 300_000
"""In a simulation, a source of more words, or of over half the text, counts as a collection and is kept."""
_PROMPT_LIST_SHARE = 0.5
"""If the corpus's utterances make up more than this share of a source, it is the corpus's own prompt list."""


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
    """These include every sentence that equals a prompt, even if it could be chance."""
    quoting: Bools
    """The sentences that hold a quotation, or a part of one."""
    in_work: Bools
    """The sentences of the works from which the prompts were read."""

    def remains(self, boundaries: Ints) -> tuple[Ints, Bools]:
        """Split the sentences where a removed stretch begins or ends.

        Return the new sentence boundaries, and a mask of the new sentences that are kept.
        """
        cuts, was_gone = [boundaries[:0]], False
        for chunk in slices(len(self.quoting)):
            gone = self.quoting[chunk] | self.in_work[chunk]
            cuts.append(chunk.start + np.flatnonzero(np.diff(gone, prepend=was_gone)))
            was_gone = gone[-1]
        edges = np.concatenate(cuts)
        places = np.searchsorted(boundaries, edges)
        if (is_inside := boundaries[places] != edges).any():
            boundaries = np.insert(boundaries, places[is_inside], edges[is_inside])
        stays = boundaries[1:] > boundaries[:-1]
        starts = boundaries[:-1][stays]
        stays[stays.copy()] = ~(self.quoting[starts] | self.in_work[starts])
        return boundaries, stays


def marked_words(boundaries: Ints, *masks: Bools) -> Ints:
    """Count the words that any of the masks marks, between each boundary and the next."""
    counts = np.zeros(len(boundaries) - 1, np.int32)
    for chunk in slices(len(masks[0])):
        marked = chunk.start + np.flatnonzero(np.any([mask[chunk] for mask in masks], axis=0))
        np.add.at(counts, np.searchsorted(boundaries, marked, "right") - 1, 1)
    return counts


def find_leaks(
    text: Corpus,
    held_out: HeldOut,
    language: Language,
    works_end: int | None = None,
    scratch: Path | None = None,
) -> Leaks:
    """Find the held-out sentences in a text of plain words, and the works from which they were read.

    No work is looked for beyond the word `works_end`: the rest of the text loses only its quotations.
    A large text needs eight bytes a word in the folder `scratch`.
    """
    prompts = sorted({tuple(piece) for words in held_out.sentences for piece in _pieces(words)})
    prompt_text, fresh = (
        _numbered_like(text, Corpus.from_sentences(prompts)),
        first_copies(text.tokens, scratch),
    )
    numbers = np.fromiter(map(number_words(language).__contains__, prompt_text.vocabulary), np.bool_)

    found, words = find_quotations(text.tokens, fresh, prompt_text, numbers, scratch), text.tokens[:works_end]
    shows_source = _merge_overlapping(found.only(found.shows_source & (found.ends <= len(words))))
    extent = np.ptp(shows_source.starts) if len(shows_source.starts) else 0
    is_collection = held_out.drawn and extent > min(_LARGEST_DRAWN_WORK, len(words) / 2)
    works = (
        [] if is_collection else find_works(Stream(words, text.vocabulary), fresh, shows_source, len(prompts))
    )

    found = Quotations.joined([found, _equal_sentences(text, prompt_text)])
    starts, ends = np.array(works, np.int64).reshape(-1, 2).T
    quoting = _mark_sentences(text, found.starts, found.ends, 0)
    in_work = _mark_sentences(text, starts, ends, 0.5)
    if held_out.training and np.count_nonzero(in_work) > len(words) / 2:
        # If the text is the corpus's own prompt list, its training sentences are no leak and are kept.
        trained = find_leaks(text, HeldOut(held_out.training), language, 0, scratch).quoting
        if (trained | quoting)[in_work].mean() > _PROMPT_LIST_SHARE:
            in_work &= ~trained
    return Leaks(prompts, found, quoting, in_work)


def _numbered_like(text: Corpus, prompts: Corpus) -> Corpus:
    """Return the prompts with the text's word ids. Words that the text lacks get new ids after those."""
    asked = set(prompts.vocabulary)
    index = {word: number for number, word in enumerate(text.vocabulary) if word in asked}
    new = [word for word in prompts.vocabulary if word not in index]
    index |= {word: number for number, word in enumerate(new, len(text.vocabulary))}
    ids = np.array([index[word] for word in prompts.vocabulary], np.int32)
    return Corpus([*text.vocabulary, *new], ids[prompts.tokens], prompts.boundaries)


def _pieces(words: Sequence[str]) -> Iterator[Sequence[str]]:
    count = -(-len(words) // _LONGEST_PROMPT)
    return (words[len(words) * n // count : len(words) * (n + 1) // count] for n in range(count))


def _merge_overlapping(found: Quotations) -> Quotations:
    """Merge the quotations that overlap, such as those of an utterance and of its first sentence."""
    first = np.flatnonzero(found.starts >= np.append(0, np.maximum.accumulate(found.ends))[:-1])
    return found.only(first)._replace(ends=np.maximum.reduceat(found.ends, first))


def _equal_sentences(text: Corpus, prompts: Corpus) -> Quotations:
    def keys(corpus: Corpus) -> Ints:
        """Return a cheap hash of each sentence."""
        totals = np.append(0, np.cumsum(corpus.tokens, dtype=np.int64))
        return np.asarray(np.diff(totals[corpus.boundaries]) * 64 + np.diff(corpus.boundaries))

    known = {prompts.tokens[a:b].tobytes(): n for n, (a, b) in enumerate(pairwise(prompts.boundaries))}
    asked, found = keys(prompts), []
    for sentences in sentence_slices(text.boundaries):
        for number in (
            sentences.start + np.flatnonzero(np.isin(keys(block(text, sentences)), asked))
        ).tolist():
            start, end = text.boundaries[number : number + 2].tolist()
            if (prompt := known.get(text.tokens[start:end].tobytes())) is not None:
                found.append((start, end, prompt))
    starts, ends, which = np.array(found, np.int64).reshape(-1, 3).T
    return Quotations(starts, ends, which, np.zeros(len(found), np.bool_))


def _mark_sentences(text: Corpus, starts: Ints, ends: Ints, share: float) -> Bools:
    """Return a mask of the words of each sentence of which more than `share` lies in the spans."""
    marks, starts, ends = np.zeros(len(text.tokens), np.bool_), np.sort(starts), np.sort(ends)
    for sentences in sentence_slices(text.boundaries):
        boundaries = text.boundaries[sentences.start : sentences.stop + 1]
        low, high, lengths = boundaries[0], boundaries[-1], np.diff(boundaries)
        begun, ended = np.searchsorted(starts, [low, high]), np.searchsorted(ends, [low, high])
        if begun[1] == ended[0]:
            continue
        steps = np.zeros(high - low, np.int32)
        np.add.at(steps, starts[slice(*begun)] - low, 1)
        np.subtract.at(steps, ends[slice(*ended)] - low, 1)
        marked = np.cumsum(steps) + (begun[0] - ended[0]) > 0
        covered, is_overlong = marked_words(boundaries - low, marked), lengths > _LONGEST_SENTENCE
        whole = np.repeat(covered > share * lengths, lengths)
        marks[low:high] = np.where(np.repeat(is_overlong, lengths), marked, whole)
    return marks

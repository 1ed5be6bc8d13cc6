"""A text in a model's tokens. Its words stay on disk, and are turned into tokens as they are needed."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from morphgrid.arrays import Ints, offsets, ranges
from morphgrid.errors import UserError
from morphgrid.neural_lm.vocabulary import Vocabulary
from morphgrid.ngram.corpus import Corpus

HELD_OUT_WORDS = 25_000
HELD_OUT_SHARE = 0.05
"""`HELD_OUT_WORDS` words are held out, but no more than this share of the sentences."""
_SENTENCES_AT_ONCE = 4096

Cut = Callable[[Collection[str]], Mapping[str, Sequence[str]]]
"""Gives the units of each word."""


@dataclass(frozen=True)
class Text:
    """Some sentences of a corpus of words. Entry i of `spellings` has the tokens of the corpus's word i."""

    words: Corpus
    spellings: Corpus
    sentences: Ints

    @classmethod
    def of(cls, sentences: Sequence[Sequence[str]], cut: Cut, vocabulary: Vocabulary) -> "Text":
        """Return a whole text that is in memory."""
        words = Corpus.from_sentences(sentences)
        return cls(words, spell(words.vocabulary, cut(words.vocabulary), vocabulary), np.arange(len(words)))

    def chunks(self, random: np.random.Generator | None = None) -> Iterator[Corpus]:
        """Yield the sentences as tokens, a few thousand at a time: shuffled, or else in order."""
        sizes = np.diff(self.spellings.boundaries)
        order = random.permutation(self.sentences) if random else self.sentences
        for words, boundaries in _gathered(self.words, order):
            tokens = self.spellings.tokens[ranges(self.spellings.boundaries[words], sizes[words])]
            yield Corpus(self.spellings.vocabulary, tokens, offsets(sizes[words])[boundaries])

    def sizes(self) -> tuple[int, int, int]:
        """Return the number of words, of tokens with each sentence's end, and of characters."""
        counts = word_counts(self.words, self.sentences)
        tokens = counts @ np.diff(self.spellings.boundaries) + len(self.sentences)
        letters = np.fromiter(map(characters, zip(self.words.vocabulary)), np.int64)
        return int(counts.sum()), int(tokens), int(counts @ letters)


def characters(words: Sequence[str]) -> int:
    """Count the letters of some words, and a space or line end after each."""
    return sum(map(len, words)) + len(words)


def split(words: Corpus, seed: int) -> tuple[Ints, Ints]:
    """Return the numbers of the sentences to train on, and of those that are held out."""
    if len(words) < 2:
        raise UserError("A neural LM needs at least two sentences of text, since it holds one out.")
    size = round(len(words) * min(HELD_OUT_SHARE, HELD_OUT_WORDS / len(words.tokens)))
    held_out = np.zeros(len(words), bool)
    held_out[np.random.default_rng(seed).choice(len(words), max(1, size), replace=False)] = True
    return np.flatnonzero(~held_out), np.flatnonzero(held_out)


def word_counts(words: Corpus, sentences: Ints) -> Ints:
    """Return how often each word of the corpus's vocabulary is in these sentences."""
    counts = np.zeros(len(words.vocabulary), np.int64)
    for tokens, _ in _gathered(words, sentences):
        np.add.at(counts, tokens, 1)
    return counts


def unit_counts(counts: Mapping[str, int], cuts: Mapping[str, Sequence[str]]) -> Counter[str]:
    """Return how often each unit is in words with these counts."""
    units = Counter[str]()
    for word, count in counts.items():
        for unit in cuts[word]:
            units[unit] += count
    return units


def spell(words: Sequence[str], cuts: Mapping[str, Sequence[str]], vocabulary: Vocabulary) -> Corpus:
    """Return the tokens of each word, as the sentences of a corpus."""
    tokens = [vocabulary.encode(cuts[word]) for word in words]
    flat = np.array([token for spelling in tokens for token in spelling], np.int32)
    return Corpus(vocabulary.tokens, flat, offsets(np.array(list(map(len, tokens)), np.int64)))


def _gathered(words: Corpus, sentences: Ints) -> Iterator[tuple[Ints, Ints]]:
    for first in range(0, len(sentences), _SENTENCES_AT_ONCE):
        chunk = sentences[first : first + _SENTENCES_AT_ONCE]
        lengths = words.boundaries[chunk + 1] - words.boundaries[chunk]
        yield words.tokens[ranges(words.boundaries[chunk], lengths)], offsets(lengths)

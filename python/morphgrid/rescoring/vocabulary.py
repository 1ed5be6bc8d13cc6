"""Scoring a hypothesis's words with a large vocabulary and a word LM."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache

import numpy as np

from morphgrid.arrays import Floats, Ints
from morphgrid.ngram.model import LOG_ZERO, Model


class Vocabulary:
    """A sorted list of words, which can be asked for a whole word or for the beginning of one."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        self.following = cache(self._following)

    def _following(self, letters: str) -> str:
        """Return the first word that does not sort before `letters`. It begins with them if any word does."""
        return self._words[at] if (at := bisect_left(self._words, letters)) < len(self._words) else ""

    def __contains__(self, word: str) -> bool:
        return self.following(word) == word


def rarest(model: Model) -> float:
    """Return the lowest unigram log10 probability."""
    unigrams = model.logprobs[model.levels[0]]
    return float(unigrams[unigrams > LOG_ZERO].min())


class WordScorer:
    """A `Scorer` of word lattices with two measures: a word LM's cost, and the letters of non-words.

    A word that the LM lacks costs what its rarest word does.
    """

    def __init__(
        self, model: Model, vocabulary: Vocabulary, words: Sequence[str], weights: tuple[float, float]
    ) -> None:
        self.start = model.start
        self._model, self._vocabulary, self._weights = model, vocabulary, weights
        self._ids = model.ids(words)
        self._empty = np.array([not word for word in words])
        self._letters = np.array([0 if word in vocabulary else len(word) for word in words], dtype=float)
        self._floor = rarest(model)

    def advance(self, states: Ints, tokens: Ints) -> tuple[Floats, Ints]:
        log10, following = self._model.advance(states.astype(np.int64), self._ids[tokens])
        empty = self._empty[tokens]
        costs = np.where(empty, 0, -math.log(10) * np.nan_to_num(log10, nan=self._floor))
        weighted = self._weights[0] * costs + self._weights[1] * self._letters[tokens]
        return weighted, np.where(empty, states, following)

    def finish(self, states: Ints) -> Floats:
        log10, _ = self._model.advance(states.astype(np.int64), np.full(len(states), self._model.end))
        return -math.log(10) * self._weights[0] * log10

    def measures(self, sentences: Sequence[Sequence[str]]) -> tuple[list[float], list[float]]:
        """Return the LM cost and the letters of non-words of each sentence, both unweighted."""
        scores = self._model.score(sentences)
        return (
            [-math.log(10) * float(np.nan_to_num(row, nan=self._floor).sum()) for row in scores],
            [float(sum(len(word) for word in words if word not in self._vocabulary)) for words in sentences],
        )

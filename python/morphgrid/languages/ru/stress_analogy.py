"""Stress and ё by analogy with the dictionary words that begin alike and that end alike.

Words that begin alike show the stress of the root. Words that end alike show that of the suffix, and of the
same word with another prefix. Each side gives a distribution over the word's vowels, and the two are
multiplied.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from morphgrid.arrays import Floats, Ints
from morphgrid.languages.ru.stress_lexicon import VOWELS, WIDTH, Entries, byte_set, reverse

_IS_VOWEL = byte_set(VOWELS)
_PLACES = np.arange(WIDTH)


class Voting(NamedTuple):
    """How a word's neighbours in sorted order vote on its stress.

    `reach` neighbours on each side vote, each with the weight `growth` ** (the number of letters shared).
    `doubt` is the weight of a uniform vote over all vowels. `floor` is a uniform probability added at the
    end, so that neither side can rule out a vowel alone.
    """

    reach: int
    growth: float
    doubt: float
    floor: float


BEGINNINGS = Voting(reach=6, growth=3.0, doubt=100.0, floor=0.05)
ENDINGS = Voting(reach=8, growth=3.0, doubt=30.0, floor=0.05)


def _matrix(words: NDArray[np.bytes_]) -> NDArray[np.uint8]:
    return words.view(np.uint8).reshape(-1, WIDTH)


def _vote(entries: Entries, words: NDArray[np.bytes_], voting: Voting) -> tuple[Floats, Floats, Floats]:
    """Return for each letter its probability of stress, the votes for exactly it, and those for ё there."""
    letters = _matrix(words)
    vowels = _IS_VOWEL[letters]
    # A word's own entries do not vote, so that analogy can also rank them.
    steps = np.arange(voting.reach)
    first, last = entries.rows_of(words)
    before, after = first[:, None] - 1 - steps, last[:, None] + steps
    rows = np.hstack([before, after]) % len(entries.words)
    shared = (_matrix(entries.words)[rows] != letters[:, None]).argmax(axis=2)
    weight = (voting.growth**_PLACES)[shared]
    stress = entries.stress[rows]
    inside = stress < shared

    def tally(places: Ints, weights: Floats) -> Floats:
        cells = np.arange(len(words))[:, None] * WIDTH + places
        return np.bincount(cells.ravel(), weights.ravel(), letters.size).reshape(letters.shape).astype(float)

    exact = tally(stress, weight * inside)
    # A neighbour stressed beyond the shared part votes for all the word's vowels beyond it, equally.
    remaining = vowels[:, ::-1].cumsum(axis=1)[:, ::-1]
    beyond = (tally(shared, weight * ~inside) / np.maximum(remaining, 1)).cumsum(axis=1)
    even = vowels / remaining[:, :1]
    votes = exact + beyond * vowels + voting.doubt * even
    chance = votes / votes.sum(axis=1, keepdims=True) + voting.floor * even
    return chance, exact, tally(stress, weight * (inside & entries.yo[rows]))


class Analogy:
    """Predicts stress and ё from a word's neighbours in the lexicon, sorted forwards and backwards."""

    def __init__(self, forward: Entries, backward: Entries) -> None:
        self._forward, self._backward = forward, backward

    def __call__(self, words: NDArray[np.bytes_]) -> tuple[Floats, Floats]:
        """Return P(stressed) and P(ё | stressed) for each letter. Every word must have a vowel."""
        chance, exact, yo = _vote(self._forward, words, BEGINNINGS)
        mirror = (np.char.str_len(words)[:, None] - 1 - _PLACES) % WIDTH
        end_chance, end_exact, end_yo = (
            np.take_along_axis(table, mirror, axis=1)
            for table in _vote(self._backward, reverse(words), ENDINGS)
        )
        chance *= end_chance
        return chance / chance.sum(axis=1, keepdims=True), (yo + end_yo) / (exact + end_exact + ENDINGS.doubt)

import math
import random
from itertools import product

import pytest

from morphgrid.rescoring.combination import combine
from morphgrid.rescoring.lattice import read_lattices
from morphgrid.rescoring.search import nbest
from morphgrid.rescoring.vocabulary import Vocabulary
from morphgrid.rescoring.words import WordLattices

VOCABULARY = Vocabulary(["a", "ab", "b", "ba", "bab"])


def sausage(rng, choices):
    """Each slot offers two tokens. Returns the lattice, and every path with its cost."""
    slots = [[(token, rng.random(), 10 * rng.random()) for token in rng.sample(c, 2)] for c in choices]
    lines = [f"{i} {i + 1} {token} {g},{a}," for i, slot in enumerate(slots) for token, g, a in slot]
    paths = [([arc[0] for arc in path], sum(g + a / 10 for _, g, a in path)) for path in product(*slots)]
    return read_lattices(["u", *lines, str(len(slots)), ""]), paths


def word_sequences(lattices, spellings):
    words = WordLattices(lattices, spellings, VOCABULARY, 10, 100)
    found = nbest(words.lattices, [word and f"{word} " for word in words.words], 10_000, 10, 0)["u"]
    for entry in found:
        units = [spellings[unit] for token in entry.tokens for unit in words.units[token]]
        assert "".join(units).replace(" ", "") == "".join(entry.words)
    return {entry.words: entry.graph + entry.acoustic / 10 for entry in found}


def cheapest(pairs):
    best = {}
    for words, cost in pairs:
        best[words] = min(cost, best.get(words, math.inf))
    return best


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("spellings", "first", "last"),
    [
        (["", "a", "b", "a ", "b "], [1, 2, 3, 4], [3, 4]),
        (["", "a", "b", " a", " b"], [3, 4], [1, 2, 3, 4]),
        (["", "a", "b", "ba", " "], [1, 2, 3, 4], [1, 2, 3, 4]),
    ],
)
def test_marked_units_keep_their_words_and_costs(seed, spellings, first, last):
    lattices, paths = sausage(random.Random(seed), [first, [1, 2, 3, 4], [1, 2, 3, 4], last])
    expected = cheapest((tuple("".join(spellings[t] for t in path).split()), cost) for path, cost in paths)
    assert word_sequences(lattices, spellings) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_unmarked_units_are_joined_in_every_way(seed):
    spellings = ["", "a", "b", "ba"]
    lattices, paths = sausage(random.Random(seed), [[1, 2, 3]] * 3)
    expected = cheapest(
        (tuple("".join(spellings[t] + gap for t, gap in zip(path, gaps, strict=True)).split()), cost)
        for path, cost in paths
        for gaps in product(["", " "], repeat=3)
    )
    assert word_sequences(lattices, spellings) == pytest.approx(expected, abs=1e-3)


def test_combination_finds_a_sentence_that_no_system_proposed():
    heard = ["кит спит на окне", "кот сопит на окне", "кот спит на коне"]
    assert combine([{"u": {tuple(line.split()): 1.0}} for line in heard]) == {
        "u": ("кот", "спит", "на", "окне")
    }

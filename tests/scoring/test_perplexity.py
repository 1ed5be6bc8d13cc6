import math
from itertools import product

import pytest

from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import count
from morphgrid.ngram.estimate import estimate
from morphgrid.scoring.perplexity import common_perplexities, word_log_probabilities

MODEL = estimate(
    count(Corpus.from_sentences([["a", "+x", "b"], ["b", "a"], ["a", "+x", "+x"]]), 3), "witten-bell"
)


def test_the_words_share_the_sentences_probability():
    (words,) = word_log_probabilities(MODEL, [[["a", "+x"], ["b"]]], [], {"a", "b"})
    assert len(words) == 3
    assert sum(words) == pytest.approx(MODEL.score([["a", "+x", "b"]])[0].sum())


def test_left_marked_words_are_a_distribution_after_a_word():
    endings = (["+x"] * length for length in range(25))
    candidates = [[["b"], [start, *ending]] for start, ending in product("ab", endings)]
    *going_on, stopping = word_log_probabilities(MODEL, [*candidates, [["b"]]], [], {"a", "b"})
    assert sum(10 ** row[1] for row in [*going_on, stopping]) == pytest.approx(1, abs=1e-4)


def test_an_unknown_token_spoils_only_its_word():
    (words,) = word_log_probabilities(MODEL, [[["a"], ["b", "+y"], ["a"]]], [], {"a", "b"})
    assert [math.isnan(value) for value in words] == [False, True, False, False]


def test_word_perplexity_covers_the_same_tokens_in_every_cell():
    cells = {"word": [-1, None, -1], "syllable": [-2, -9, -2], "tags": None}
    assert common_perplexities(cells) == {"word": pytest.approx(10), "syllable": pytest.approx(100)}

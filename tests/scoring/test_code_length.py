"""Bits per character are a code length: no unit, marks or vocabulary can gain by them."""

import math
import random
from itertools import chain, product
from types import SimpleNamespace

import numpy as np
import pytest

from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import count
from morphgrid.ngram.estimate import estimate
from morphgrid.ngram.model import Model
from morphgrid.ngram.names import SMOOTHINGS
from morphgrid.scoring.code_length import Escape, characters, escape_probability, sentence_bits
from morphgrid.scoring.figures import unit_measures
from morphgrid.scoring.spelling import spelling_bits, train_spelling
from morphgrid.units.marks import Marker, separator
from morphgrid.units.settings import Marking


def strings(alphabet, longest):
    return ["".join(own) for size in range(1, longest + 1) for own in product(alphabet, repeat=size)]


class Toy:
    """A model of a text of a and b, whose words are cut into pieces of `step` letters."""

    def __init__(self, marks, step, seed=0, order=3, smoothing="kneser-ney", most=None):
        rng, self.step = random.Random(seed), step
        self.marker = Marker(Marking(marks, False, 0.01))
        self.opening = separator(self.marker.marking)
        words = strings("ab", 3)
        self.text = [
            rng.choices(words, [4.0 ** -len(w) for w in words], k=rng.randint(1, 2)) for _ in range(40)
        ]
        seen = sorted(set(chain(*self.text)), key=lambda word: (len(word), word))
        spellings = dict.fromkeys(self.opening, " ")
        spellings |= {token.symbol: token.spelling for word in seen[:most] for token in self.pieces(word)}
        self.tokens = SimpleNamespace(symbols=list(spellings), spellings=list(spellings.values()))
        corpus = Corpus.from_sentences([*self.opening, *chain(*map(self.cut, line))] for line in self.text)
        counts = count(corpus, order, list(spellings))
        self.model = estimate(counts, smoothing)
        sizes = sum(map(len, self.text)), len(self.text)
        share = escape_probability(counts.unigrams[:-1], counts.unigrams[-1], *sizes)
        self.escape = Escape(share, train_spelling(seen))

    def pieces(self, word):
        starts = range(0, len(word), self.step)
        kinds = ["stem"] * len(starts)
        if self.marker.marking.marks == "affix" and len(starts) > 1:
            kinds = [*["prefix"] * (len(starts) - 2), "stem", "ending"]
        return [
            self.marker[f"{word[at : at + self.step]} {kind} {at == 0:d}{at == starts[-1]:d}"][0]
            for at, kind in zip(starts, kinds, strict=True)
        ]

    def cut(self, word):
        return [*(token.symbol for token in self.pieces(word)), *self.opening]

    def bits(self, sentences, is_supplied=False):
        cuts = {word: self.cut(word) for word in set(chain(*sentences))}
        references = {number: [cuts[word] for word in line] for number, line in enumerate(sentences)}
        measures = unit_measures(references, None, self.tokens, self.model, is_supplied)
        return sentence_bits(sentences, measures["word_log10"], self.escape)


SENTENCES = [
    *([word] for word in strings("abc", 5)),
    *product(strings("ab", 4), repeat=2),
    *product(strings("ab", 2), repeat=3),
    [],
]


@pytest.mark.parametrize("marks", ["both", "left", "right", "tag", "end", "begin-end", "affix"])
def test_the_probabilities_of_all_sentences_sum_to_at_most_one(marks):
    rng = random.Random(marks)
    for step, most in [(1, None), (2, None), (2, 3), (99, None), (99, 2)]:
        smoothing = rng.choice([name for name in SMOOTHINGS if name != "linear"])
        toy = Toy(marks, step, rng.randrange(99), rng.randint(1, 4), smoothing, most)
        assert 0.1 < (2 ** -toy.bits(SENTENCES)).sum() <= 1


def test_a_good_model_wastes_little():
    assert (2 ** -Toy("left", 1).bits(SENTENCES)).sum() > 0.85


def test_a_supplied_model_gains_nothing_by_summing_to_more_than_one():
    toy = Toy("left", 2)
    honest, model = toy.bits(SENTENCES), toy.model
    toy.model = Model(model.vocabulary, model.sizes, model.keys, model.logprobs + 0.3, model.backoffs)
    assert toy.bits(SENTENCES, is_supplied=True) == pytest.approx(honest, abs=1e-3)


def test_a_sentence_costs_the_same_in_any_company():
    toy, some = Toy("left", 2), [["ab", "cab", "a"], [], ["bbb"]]
    assert toy.bits(some) == pytest.approx([toy.bits([sentence])[0] for sentence in some])


def test_an_unknown_word_costs_the_escape_and_its_letters():
    spelling = train_spelling(["ab", "ba", "abb"])
    (bits,) = sentence_bits(
        [["a", "bb"]], [math.log10(1 / 8), math.nan, math.log10(1 / 2)], Escape(0.5, spelling)
    )
    assert bits == pytest.approx((1 + 3) + (1 + spelling_bits(spelling, "bb")) + (1 + 1))


def test_all_of_unicode_shares_the_spelling_models_probability():
    spelling = train_spelling(["ab", "ba", "abb"])
    end, a, b, other = (2 ** -spelling_bits(spelling, word) for word in ("", "a", "b", "𐍈"))
    assert (end, a / end, b / end) == pytest.approx((3 / 11, 3 / 11, 4 / 11))
    assert end + (a + b + 0x110000 * other) / end == pytest.approx(1)


def test_a_smaller_vocabulary_costs_bits():
    toys = [Toy("both", 99, order=1, most=most) for most in (1, 2, 5)]
    held_out = Toy("both", 99, seed=1).text
    costs = [toy.bits(held_out).sum() for toy in toys]
    assert costs[0] > costs[-1]


def test_the_escape_is_the_share_of_tokens_seen_once_or_never():
    assert escape_probability(np.array([0, 1, 1, 90]), 7, words=88, sentences=10) == 0.1
    assert 0 < escape_probability(np.array([5]), 0, 5, 1) < escape_probability(np.ones(50), 9, 5, 1) < 1


def test_characters_are_letters_spaces_and_the_end():
    assert characters(["кто-то", "шел"]) == 11

import logging
from collections import Counter

import numpy as np
import pytest

from morphgrid.errors import UserError
from morphgrid.ngram import discounts
from morphgrid.ngram.corpus import Corpus
from morphgrid.ngram.counts import count
from morphgrid.ngram.estimate import estimate
from morphgrid.ngram.linear import bucket, fit_linear
from morphgrid.ngram.names import SMOOTHINGS
from morphgrid.ngram.perplexity import perplexity

every_smoothing = pytest.mark.parametrize("smoothing", SMOOTHINGS)


def windows(text, n):
    framed = [("<s>", *words, "</s>") for words in text]
    return Counter(s[i : i + n] for s in framed for i in range(len(s) - n + 1) if s[i + n - 1] != "<s>")


@every_smoothing
@pytest.mark.parametrize("order", range(1, 11))
def test_every_history_sums_to_one(make_text, assert_sums_to_one, smoothing, order):
    corpus = Corpus.from_sentences(make_text(order, size=(3, 12, 60)[order % 3]))
    for cutoffs, vocabulary in ((), None), ((2, 3, 1, 2), None), ((1, 1, 2), [*corpus.vocabulary[1:], "нет"]):
        assert_sums_to_one(estimate(count(corpus, order, vocabulary), smoothing, cutoffs=cutoffs))


@every_smoothing
@pytest.mark.parametrize("text", [[[]], [["а"]], [["а", "а", "а"]] * 5, [list("абвгдеёжзийкл")] * 3000])
@pytest.mark.parametrize("vocabulary", [None, [], ["я"]])
def test_a_degenerate_text_gives_a_valid_model(assert_sums_to_one, smoothing, text, vocabulary):
    assert_sums_to_one(estimate(count(Corpus.from_sentences(text), 8, vocabulary), smoothing))


@every_smoothing
def test_counts_of_a_higher_order_give_the_same_model(make_text, smoothing):
    corpus = Corpus.from_sentences(make_text(0, size=200))
    for order in 1, 2, 3:
        direct, reused = (
            estimate(count(corpus, order), smoothing),
            estimate(count(corpus, 5), smoothing, order),
        )
        for name in "keys", "logprobs", "backoffs":
            np.testing.assert_array_equal(getattr(direct, name), getattr(reused, name))


def test_the_log_says_which_discounts_stood_in_for_an_estimate(caplog):
    with caplog.at_level(logging.WARNING):
        estimate(count(Corpus.from_sentences([list("абв")] * 9), 2), "kneser-ney")
    assert "2-grams" in caplog.text
    assert "using the discounts 0.5, 1, 1.5" in caplog.text


def test_good_turing_on_letter_pairs_keeps_the_shares_that_srilm_keeps():
    shares = discounts.good_turing([0, 114, 72, 47, 38, 31, 28, 24, 20], 2)
    np.testing.assert_allclose(shares[1:8], [1, 1.0516304, 1, 1, 1, 1, 1.1180124], rtol=1e-6)


def test_a_cutoff_is_the_least_count_listed_and_the_last_holds_for_higher_orders(make_text):
    text = make_text(2)
    model = estimate(count(Corpus.from_sentences(text), 4), "witten-bell", cutoffs=(1, 2, 3))
    expected = [sum(c >= least for c in windows(text, n).values()) for n, least in ((2, 2), (3, 3), (4, 3))]
    assert model.sizes[1:] == expected


def test_an_entry_that_a_large_text_lacks_is_less_likely_than_any_seen(probability):
    words = [f"с{i}" for i in range(100_000)]
    counts = count(Corpus.from_sentences([words] * 5), 1, [*words, "нет"])
    for smoothing in SMOOTHINGS:
        model = estimate(counts, smoothing)
        assert 0 < probability(model, "нет") < probability(model, "с7"), smoothing


def test_additive_is_lidstones_formula_for_seen_ngrams_and_backs_off_for_the_rest(make_text, probability):
    text, k = make_text(3), 0.2
    model = estimate(count(Corpus.from_sentences(text), 2), "additive", additive_constant=k)
    words = [word for word in model.vocabulary if word != "<s>"]
    seen = {b: c for (a, b), c in windows(text, 2).items() if a == "с2"}
    total = sum(seen.values()) + k * len(words)
    unseen = {word: probability(model, word) for word in words if word not in seen}
    assert seen
    assert unseen
    for word, c in seen.items():
        assert probability(model, "с2", word) == pytest.approx((c + k) / total, rel=1e-5)
    for word, lower in unseen.items():
        share = lower / sum(unseen.values())
        assert probability(model, "с2", word) == pytest.approx(share * k * len(unseen) / total, rel=1e-5)


def test_linear_is_a_weighted_sum_of_relative_frequencies(make_text, probability):
    text, held_out = make_text(4), Corpus.from_sentences(make_text(5))
    counts = count(Corpus.from_sentences(text), 3)
    model, weights = estimate(counts, "linear", held_out=held_out), fit_linear(counts, 3, held_out)
    tables = [windows(text, n) for n in (1, 2, 3)]
    for ngram in list(windows(make_text(5), 3))[:100]:
        expected = 1 / (len(model.vocabulary) - 1)
        for n, table in enumerate(tables):
            tail = ngram[2 - n :]
            if total := sum(c for other, c in table.items() if other[:-1] == tail[:-1]):
                weight = weights[n, bucket(float(total))]
                expected = weight * table[tail] / total + (1 - weight) * expected
        assert probability(model, *ngram) == pytest.approx(expected, rel=1e-5)


def test_linear_weights_suit_their_held_out_text_and_leaving_one_out_comes_close(make_text):
    train, other = (Corpus.from_sentences(make_text(seed, size=200, sentences=1500)) for seed in (6, 7))
    counts = count(train, 3)
    fitted, default, overfitted = (
        perplexity(estimate(counts, "linear", held_out=text), other).perplexity
        for text in (other, None, train)
    )
    assert fitted < default < 1.02 * fitted
    assert overfitted > 2 * fitted


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"smoothing": "katz"}, "choose from kneser-ney"),
        ({"smoothing": "additive", "order": 3}, "orders 1 to 2"),
        ({"smoothing": "additive", "additive_constant": 0}, "above 0"),
        ({"smoothing": "linear", "held_out": Corpus.from_sentences([])}, "held-out text is empty"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(UserError, match=message):
        estimate(count(Corpus.from_sentences([["а"]]), 2), **settings)

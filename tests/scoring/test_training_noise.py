"""Verdicts over replicates, in simulations where the truth is known."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import ttest_1samp

from morphgrid.scoring import significance
from morphgrid.scoring.comparison import Comparison, Trainings

DESIGNS = {
    "Luck in single sentences only": {"by_training": 0},
    "Trainings differ by 0.5 points": {"by_training": 0.005},
    "Trainings differ by 2 points": {"by_training": 0.02},
    "Trainings differ by 2 points, 1,000 sentences": {"by_training": 0.02, "sentences": 1000},
    "Only one method is noisy, by 5 points": {"by_training": (0.05, 0)},
    "Five folds, whose trainings differ by 2 points": {"by_training": 0.02, "sentences": 500, "folds": 5},
    "Five folds, of which one is noisy": {"by_training": [[0.05, 0, 0, 0, 0]], "sentences": 500, "folds": 5},
}


def counted(errors, sizes):
    """As much of `Alignments` as a test of error counts reads."""
    return SimpleNamespace(names=list(map(str, range(len(sizes)))), errors=np.asarray(errors), sizes=sizes)


def compared(errors, sizes, folds=1, seed=0):
    systems = {name: Trainings([counted(row, sizes) for row in rows], True) for name, rows in errors.items()}
    references = {str(n): [str(n)] for n in range(len(sizes))}
    return Comparison(references, systems, None, seed, [str(n % folds) for n in range(len(sizes))])


def simulate(rng, replicates, by_training, sentences=100, folds=1, lead=0.0):
    """Two methods at 30 %. Most words are right or wrong for both, and each training decides the rest."""
    sizes = rng.integers(8, 25, sentences)
    open_words = rng.binomial(sizes, 0.3)
    wrong = rng.binomial(sizes - open_words, 0.15 / 0.7)
    spreads = np.broadcast_to(np.reshape(by_training, (len(np.atleast_1d(by_training)), -1)), (2, folds))
    errors = {}
    for name, spread, shift in zip("ab", spreads, (0, lead), strict=True):
        luck = rng.normal(shift, spread, (replicates, folds))[:, np.arange(sentences) % folds]
        own = rng.uniform(-0.1, 0.1, sentences)
        errors[name] = wrong + rng.binomial(open_words, np.clip(0.5 + own + luck / 0.3, 0, 1))
    return errors, sizes, folds


def plain_bootstrap(errors, sizes, rng, resamples=200):
    """Whether resampling replicates and sentences, with no correction, finds a difference."""
    differences = errors["a"] - errors["b"]
    draws = (rng.multinomial(n, np.full(n, 1 / n), resamples) for n in differences.shape)
    sums = np.einsum("br,rs,bs->b", next(draws), differences, next(draws), optimize=True)
    return np.quantile(sums, 0.025) > 0 or np.quantile(sums, 0.975) < 0


@pytest.mark.parametrize("replicates", [2, 3, 5])
def test_equal_but_noisy_methods_are_seldom_called_different(replicates, monkeypatch):
    monkeypatch.setattr(significance, "RESAMPLES", 200)
    rng, design = np.random.default_rng(replicates), DESIGNS["Only one method is noisy, by 5 points"]
    worlds = [simulate(rng, replicates, **design) for _ in range(200)]
    assert np.mean([compared(*world).bootstrap("a", "b").p_value < 0.05 for world in worlds]) <= 0.07
    firsts = (compared({k: rows[:1] for k, rows in errors.items()}, *rest) for errors, *rest in worlds[:50])
    assert np.mean([one.bootstrap("a", "b").p_value < 0.05 for one in firsts]) > 0.25


@pytest.mark.full
@pytest.mark.parametrize("design", DESIGNS)
def test_the_rate_of_false_calls_in_every_design(design, monkeypatch):
    monkeypatch.setattr(significance, "RESAMPLES", 400)
    rng, rates = np.random.default_rng(0), {}
    for replicates in (1, 2, 3, 5):
        calls = []
        for seed in range(1000):
            world = simulate(rng, replicates, **DESIGNS[design])
            ours = compared(*world, seed).bootstrap("a", "b").p_value < 0.05
            calls.append([ours, plain_bootstrap(*world[:2], rng)])
        worlds = (simulate(rng, replicates, lead=0.04, **DESIGNS[design]) for _ in range(200))
        found = np.mean([compared(*world).bootstrap("a", "b").p_value < 0.05 for world in worlds])
        rates[replicates] = 100 * np.mean(calls, axis=0)
        print(f"{design}, {replicates}: ours, plain {rates[replicates].round(1)}; 4 points found {found:.0%}")
    assert max(rates[replicates][0] for replicates in (2, 3, 5)) <= 7


@pytest.mark.parametrize("worlds", [100, pytest.param(800, marks=pytest.mark.full)])
def test_a_winner_whose_trainings_were_luckiest_is_seldom_called_better(worlds, monkeypatch):
    monkeypatch.setattr(significance, "RESAMPLES", 200)
    rng, sizes, calls = np.random.default_rng(0), np.full(150, 30), []
    for _ in range(worlds):
        rates = rng.normal(0.3, 0.04, (8, 5, 1))
        dev, test = rng.binomial(sizes, rates), rng.binomial(sizes, rates)
        eight = compared(dict(zip("abcdefgh", test, strict=True)), sizes)
        verdicts = eight.verdicts("abcdefgh"[dev.sum(axis=(1, 2)).argmin()]).values()
        calls.append(any(verdict.outcome != "tied" for verdict in verdicts))
    print(f"Eight equal methods, five replicates: {np.mean(calls):.1%}")
    assert np.mean(calls) <= 0.07


@pytest.mark.parametrize("seed", range(20))
def test_the_interval_excludes_zero_exactly_when_p_is_small(seed, monkeypatch):
    monkeypatch.setattr(significance, "RESAMPLES", 500)
    rng = np.random.default_rng(seed)
    errors, sizes, _ = simulate(rng, int(rng.integers(2, 6)), 0.01, lead=rng.uniform(0, 0.08))
    both = compared(errors, sizes)
    test, back = both.bootstrap("a", "b"), both.bootstrap("b", "a")
    assert (test.p_value < 0.05) == (not test.low <= 0 <= test.high)
    assert test.difference == pytest.approx(
        100 * (errors["a"] - errors["b"]).mean(axis=0).sum() / sizes.sum()
    )
    assert (back.p_value, back.low, back.high) == pytest.approx((test.p_value, -test.high, -test.low))
    assert both.interval("a")[0] < both.wer("a") < both.interval("a")[1]


def test_replicates_that_agree_change_nothing():
    errors, sizes, _ = simulate(np.random.default_rng(0), 1, 0, lead=0.03)
    once, thrice = (
        compared(errors, sizes),
        compared({k: rows.repeat(3, 0) for k, rows in errors.items()}, sizes),
    )
    assert thrice.bootstrap("a", "b") == pytest.approx(once.bootstrap("a", "b"))
    assert thrice.interval("a") == pytest.approx(once.interval("a"))


def test_where_training_is_the_only_noise_the_test_is_students(monkeypatch):
    monkeypatch.setattr(significance, "RESAMPLES", 200)
    sizes, extra = np.full(3000, 100), [3, 5, 4]
    both = compared({"a": [np.full(3000, 20 + n) for n in extra], "b": [np.full(3000, 20)]}, sizes)
    test, expected = both.bootstrap("a", "b"), ttest_1samp(extra, 0)
    assert (test.low, test.high) == pytest.approx(expected.confidence_interval(), abs=0.01)
    assert test.p_value == pytest.approx(expected.pvalue, rel=0.1)


def test_folds_that_were_trained_apart_narrow_the_interval():
    errors, sizes, folds = simulate(np.random.default_rng(0), 2, 0.03, sentences=500, folds=5)
    apart, together = (compared(errors, sizes, count).bootstrap("a", "b") for count in (folds, 1))
    assert apart.high - apart.low < together.high - together.low


def test_the_words_to_settle_a_tie_settle_it_four_times_in_five(monkeypatch):
    monkeypatch.setattr(significance, "RESAMPLES", 400)
    rng = np.random.default_rng(3)
    errors, sizes, _ = simulate(rng, 1, 0, lead=0.01)
    both = compared(errors, sizes)
    assert both.bootstrap("a", "b").p_value > 0.05
    sentences, settled = round(both.words_to_settle("a", "b") / sizes.mean()), []
    for drawn in rng.integers(len(sizes), size=(100, sentences)):
        larger = compared({name: rows[:, drawn] for name, rows in errors.items()}, sizes[drawn])
        settled.append(larger.bootstrap("a", "b").p_value < 0.05)
    assert np.mean(settled) == pytest.approx(0.8, abs=0.12)
    assert both.words_to_settle("a", "b", comparisons=5) > both.words_to_settle("a", "b")


def test_no_words_settle_a_tie_of_equals_or_one_within_the_luck_of_training():
    sizes, base = np.full(50, 100), np.full(50, 20)
    both = compared({"a": [base + 3, base - 2], "b": [base, base], "c": [base, base]}, sizes)
    assert both.words_to_settle("a", "b") == both.words_to_settle("b", "c") == math.inf

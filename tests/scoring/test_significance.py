import math

import numpy as np
import pytest
from scipy.stats import ttest_rel

from morphgrid.scoring import significance
from morphgrid.scoring.significance import interval, paired_bootstrap, paired_t_test


def simulate(rng, groups, repeats=3):
    """Two systems of 30 % WER. Each finds some sentences hard, and each sentence is read several times."""
    words = np.repeat(rng.integers(5, 15, groups), repeats)
    shared = rng.uniform(0.2, 0.4, groups)
    a, b = (rng.binomial(words, np.repeat(shared + rng.uniform(-0.2, 0.2, groups), repeats)) for _ in "ab")
    return a.tolist(), b.tolist(), words.tolist(), np.repeat(np.arange(groups), repeats).tolist()


@pytest.mark.parametrize(("groups", "fewest"), [(10, 0.015), (60, 0.03)])
def test_equal_systems_are_called_different_one_time_in_twenty(groups, fewest, monkeypatch):
    monkeypatch.setattr(significance, "RESAMPLES", 1000)
    rng = np.random.default_rng(0)
    alarms = []
    for seed in range(1000):
        a, b, words, sentences = simulate(rng, groups)
        low, high = interval(a, words, sentences, seed)
        p_values = paired_bootstrap(a, b, words, sentences, seed).p_value, paired_t_test(a, b, sentences)
        alarms.append([*(p < 0.05 for p in p_values), not low <= 30 <= high])
    assert all(fewest < rate < 0.07 for rate in np.mean(alarms, axis=0)), np.mean(alarms, axis=0)


def test_a_better_system_is_found():
    a, b, words, groups = simulate(np.random.default_rng(0), 100)
    a = [errors // 2 for errors in a]
    result = paired_bootstrap(a, b, words, groups, 0)
    assert result.difference == pytest.approx(100 * (sum(a) - sum(b)) / sum(words))
    assert result.low < result.difference < result.high < 0 < result.p_value < 0.001


def test_a_system_does_not_differ_from_itself():
    a, _, words, groups = simulate(np.random.default_rng(0), 20)
    assert paired_bootstrap(a, a, words, groups, 0) == (1, 0, 0, 0)
    assert paired_t_test(a, a) == 1


def test_three_wins_prove_nothing():
    assert paired_bootstrap([0, 0, 0], [3, 4, 5], [9, 9, 9], "abc", 0).p_value == 0.25


def test_one_speaker_gives_no_interval():
    assert all(map(math.isnan, interval([1, 2], [5, 5], "aa", 0)))
    assert math.isnan(paired_bootstrap([1, 2], [0, 0], [5, 5], "aa", 0).p_value)


def test_the_order_of_utterances_does_not_matter():
    a, _, words, groups = simulate(np.random.default_rng(0), 20)
    assert interval(a, words, groups, 3) == interval(a[::-1], words[::-1], groups[::-1], 3)


def test_the_t_test_is_students():
    a, b, _, _ = simulate(np.random.default_rng(0), 20)
    assert paired_t_test(a, b) == pytest.approx(ttest_rel(a, b).pvalue)

import math

import numpy as np
import pytest

from morphgrid.scoring.significance import RESAMPLES, holm, interval, resample


def simulate(rng, groups, repeats=3):
    """A system of 30 % WER. It finds some sentences hard, and each sentence is read several times."""
    words = np.repeat(rng.integers(5, 15, groups), repeats)
    errors = rng.binomial(words, np.repeat(rng.uniform(0.05, 0.55, groups), repeats))
    return errors.tolist(), words.tolist(), np.repeat(np.arange(groups), repeats).tolist()


def test_an_interval_does_not_move_unnoticed():
    errors, words, groups = zip(*((n * n % 7, 5 + n % 11, n % 250) for n in range(300)), strict=True)
    assert interval(errors, words, groups, 3) == pytest.approx((18.437373063, 21.953943146), abs=1e-6)


# With 1,439 groups and the seed 1, some random numbers are passed over. 40 systems are too many to look up.
@pytest.mark.parametrize(("groups", "systems", "most"), [(2, 1, 3), (7, 40, 9), (33, 5, 10**6), (1439, 2, 9)])
def test_resamples_sum_the_groups_that_numpy_would_draw(groups, systems, most):
    rng = np.random.default_rng(groups)
    errors, words = rng.integers(-most, most, (systems, groups)), rng.integers(1, 30, groups)
    drawn = np.random.default_rng(1).integers(groups, size=(RESAMPLES, groups))
    sums, totals = resample(errors.astype(float), words.astype(float), seed=1)
    assert np.array_equal(sums, [row[drawn].sum(axis=1) for row in errors])
    assert np.array_equal(totals, words[drawn].sum(axis=1))


def test_one_speaker_gives_no_interval():
    assert all(map(math.isnan, interval([1, 2], [5, 5], "aa", 0)))


def test_the_order_of_utterances_does_not_matter():
    errors, words, groups = simulate(np.random.default_rng(0), 20)
    assert interval(errors, words, groups, 3) == interval(errors[::-1], words[::-1], groups[::-1], 3)


def test_holm_multiplies_by_the_comparisons_left_and_keeps_the_order():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([math.nan, 0.6, 0.01]) == pytest.approx([math.nan, 1, 0.03], nan_ok=True)
    assert holm([]) == []

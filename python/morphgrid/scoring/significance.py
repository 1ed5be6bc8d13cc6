"""Intervals and paired tests for error rates.

`errors`, `words` and `groups` hold one entry per utterance. Utterances of one group (a distinct sentence,
or a speaker) are not independent, so they are resampled together. Rates are in percent. With fewer than
two groups nothing can be said about chance: intervals and p values are then NaN.
"""

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri, stdtr, stdtrit

RESAMPLES = 10_000
DRAWS_AT_ONCE = 2_000_000


class Comparison(NamedTuple):
    p_value: float  # two-sided
    difference: float  # the first system's rate minus the second's
    low: float  # the 95 % interval of the difference
    high: float


def interval(
    errors: Sequence[float], words: Sequence[float], groups: Sequence[Hashable], seed: int
) -> tuple[float, float]:
    """A 95 % bootstrap interval of the error rate."""
    return _percentiles(*_resampled(_sums(errors, groups), _sums(words, groups), seed))


def paired_bootstrap(
    errors_a: Sequence[float],
    errors_b: Sequence[float],
    words: Sequence[float],
    groups: Sequence[Hashable],
    seed: int,
) -> Comparison:
    """Resample both systems together. The p value is twice the share of resamples on the far side of 0."""
    differences, sizes = _sums(errors_a, groups) - _sums(errors_b, groups), _sums(words, groups)
    rates, count = _resampled(differences, sizes, seed)
    difference = float(100 * differences.sum() / sizes.sum()) if sizes.any() else math.nan
    if not len(rates):
        return Comparison(math.nan, difference, math.nan, math.nan)
    tail = (min(np.sum(rates <= 0), np.sum(rates >= 0)) + 1) / (len(rates) + 1)
    # The inverse of the widening in `_percentiles`.
    tail = stdtr(count - 1, ndtri(tail) * math.sqrt((count - 1) / count))
    # Even if one system wins in every group, equal systems do that once in 2 ** (groups - 1) times.
    floor = 2.0 ** (1 - int(np.count_nonzero(differences)))
    return Comparison(min(1.0, max(2 * float(tail), floor)), difference, *_percentiles(rates, count))


def paired_t_test(
    errors_a: Sequence[float], errors_b: Sequence[float], groups: Sequence[Hashable] | None = None
) -> float:
    """The two-sided p value of Student's test on the differences per group, or else per utterance."""
    groups = range(len(errors_a)) if groups is None else groups
    differences = _sums(errors_a, groups) - _sums(errors_b, groups)
    if len(differences) < 2:
        return math.nan
    if not (spread := differences.std(ddof=1)):
        return 0.0 if differences.any() else 1.0
    statistic = differences.mean() / spread * math.sqrt(len(differences))
    return float(2 * stdtr(len(differences) - 1, -abs(statistic)))


def _sums(values: Sequence[float], groups: Sequence[Hashable]) -> NDArray[np.float64]:
    sums: dict[Hashable, float] = {}
    for value, group in zip(values, groups, strict=True):
        sums[group] = sums.get(group, 0.0) + float(value)
    return np.array(list(sums.values()))


def _resampled(
    errors: NDArray[np.float64], words: NDArray[np.float64], seed: int
) -> tuple[NDArray[np.float64], int]:
    """The rates of the resamples that hold a word, and the number of groups."""
    count = len(errors)
    if count < 2:
        return np.empty(0), count
    # Sorting makes the result independent of the order of the utterances.
    order = np.lexsort((errors, words))
    errors, words = errors[order], words[order]
    random = np.random.default_rng(seed)
    rates = []
    step = max(1, DRAWS_AT_ONCE // count)
    for done in range(0, RESAMPLES, step):
        drawn = random.integers(count, size=(min(step, RESAMPLES - done), count))
        wrong, total = errors[drawn].sum(axis=1), words[drawn].sum(axis=1)
        rates.append(100 * wrong[total > 0] / total[total > 0])
    return np.concatenate(rates), count


def _percentiles(rates: NDArray[np.float64], count: int) -> tuple[float, float]:
    """The expanded percentile interval: plain percentiles are too narrow for few groups, such as speakers.

    With n groups, each tail is Φ(√(n / (n - 1)) · t(0.025; n - 1)), which tends to 2.5 %.
    """
    if not len(rates):
        return math.nan, math.nan
    tail = ndtr(math.sqrt(count / (count - 1)) * stdtrit(count - 1, 0.025))
    low, high = np.quantile(rates, [tail, 1 - tail])
    return float(low), float(high)

"""Intervals and paired tests for error rates.

Utterances of one group (a distinct sentence, or a speaker) are not independent, so they are summed and
resampled together. An interval covers both the bootstrap's interval and that of `limits`, and a p value is
the larger of their two. Rates are in percent. A figure is NaN if there are too few groups for it.
"""

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from morphgrid.arrays import Floats, Ints, sums
from morphgrid.scoring.limits import DifferenceLimits, rate_limits

LEVEL = 0.05
RESAMPLES = 10_000
DRAWS_AT_ONCE = 60_000  # This many draws fit in the processor's cache.
_COUNTS_AT_ONCE = 1_000_000
_MOST_LOOKED_UP = 4  # With more packed rows than this, it is quicker to count the draws and multiply.
FEW_RESAMPLES = 10  # A tail with fewer resamples than this is too thin to be measured by counting.
FEWEST_FOR_RATE = 2  # The fewest groups for which a rate gets an interval.
FEWEST_FOR_DIFFERENCE = 6  # With fewer groups, `least_p` is above the level, so no interval could exclude 0.
Z = float(-ndtri(LEVEL / 2))


class Difference(NamedTuple):
    p_value: float  # two-sided
    difference: float  # the first system's rate minus the second's
    low: float  # the 95 % interval of the difference
    high: float

    def consistent(self) -> "Difference":
        """Make the p value and the interval agree: if either one is not significant, neither is."""
        if math.isnan(self.low) or (self.p_value < LEVEL and not self.low <= 0 <= self.high):
            return self
        return Difference(max(self.p_value, LEVEL), self.difference, min(self.low, 0.0), max(self.high, 0.0))


def interval(
    errors: Sequence[float], words: Sequence[float], groups: Sequence[Hashable], seed: int
) -> tuple[float, float]:
    """Return a 95 % interval of the error rate, from the errors, words and group of each utterance."""
    numbers = {group: number for number, group in enumerate(dict.fromkeys(groups))}
    places = np.array([numbers[group] for group in groups], np.int64)
    wrong, sizes = (sums(places, np.array(values), len(numbers)) for values in (errors, words))
    (resampled,), totals = resample(ranked(wrong, sizes)[None], np.sort(sizes), seed)
    return rate_interval(wrong, sizes, 100 * resampled / totals)


def rate_interval(errors: Floats, words: Floats, rates: Floats) -> tuple[float, float]:
    """Return an error rate's 95 % interval, from each group's errors and words, and each resample's rate."""
    if np.count_nonzero(words) < FEWEST_FOR_RATE:
        return math.nan, math.nan
    return _union(percentiles(rates, len(words)), rate_limits(ranked(errors, words), np.sort(words), Z))


def why_no_interval(by: str, of_difference: bool = False) -> str:
    """Return the reason to print in place of an interval that is NaN. `by` is `sentence` or `speaker`."""
    groups = "named speakers" if by == "speaker" else "distinct sentences"
    if of_difference:
        return f"an interval of a difference needs at least {FEWEST_FOR_DIFFERENCE} {groups}"
    return f"an interval needs at least {FEWEST_FOR_RATE} {groups}"


def _union(percents: tuple[float, float], shares: tuple[float, float]) -> tuple[float, float]:
    """Return, in percent, the smallest interval that covers one in percent and one in fractions of 1."""
    return min(percents[0], 100 * shares[0]), max(percents[1], 100 * shares[1])


def ranked(errors: Floats, words: Floats) -> Floats:
    """Sort the errors by their groups' sizes and then by value, so that the groups' names do not matter."""
    return errors[np.lexsort((errors, words))]


def resample(errors: Floats, words: Floats, seed: int) -> tuple[Floats, Floats]:
    """Return each system's errors, and the number of words, in every resample that has any words.

    `errors` has a row for each system. The sums are of whole numbers and therefore exact, so a row's result
    does not depend on the other rows.
    """
    count = len(words)
    if count < 2:
        return np.empty((len(errors), 0)), np.empty(0)
    table, draws = np.vstack([errors, words]), _draws(count, seed)
    # Several rows are packed into one 64-bit integer, each with enough bits for its largest sum.
    lowest = table.min(axis=1, keepdims=True)
    bits = max(1, int(count * (table - lowest).max()).bit_length())
    if len(table) <= _MOST_LOOKED_UP * (63 // bits):
        totals = _sums_by_lookup((table - lowest).astype(np.int64), bits, draws) + count * lowest
    else:
        totals = _sums_by_counting(table, draws)
    totals = np.ascontiguousarray(totals[:, totals[-1] > 0])
    return totals[:-1], totals[-1]


def _draws(count: int, seed: int) -> Iterator[Ints]:
    """Yield the indices of the groups that are drawn, in blocks with a row for each resample."""
    generator, step = np.random.default_rng(seed), max(1, DRAWS_AT_ONCE // count)
    for done in range(0, RESAMPLES, step):
        yield generator.integers(count, size=(min(step, RESAMPLES - done), count))


def _sums_by_lookup(table: Ints, bits: int, draws: Iterable[Ints]) -> Ints:
    """Return each row's sum in each resample, by adding packed rows. A sum must fit in `bits` bits."""
    packs, places = np.divmod(np.arange(len(table)), 63 // bits)
    shifts = bits * places[:, None]
    packed = np.add.reduceat(table << shifts, np.flatnonzero(places == 0))
    totals = np.hstack([[row.take(drawn, mode="wrap").sum(axis=1) for row in packed] for drawn in draws])
    unpacked: Ints = (totals[packs] >> shifts) & ((1 << bits) - 1)
    return unpacked


def _sums_by_counting(table: Floats, draws: Iterator[Ints]) -> Floats:
    """Return each row's sum in each resample, from how often each group was drawn."""
    count, parts = table.shape[1], []
    counts = (
        np.bincount((block + count * np.arange(len(block))[:, None]).ravel(), None, block.size)
        for block in draws
    )
    while batch := list(islice(counts, max(1, _COUNTS_AT_ONCE // max(count, DRAWS_AT_ONCE)))):
        parts.append(table @ np.concatenate(batch, dtype=np.float64).reshape(-1, count).T)
    return np.hstack(parts)


def percentiles(rates: Floats, count: int) -> tuple[float, float]:
    """Return the expanded percentile interval, since plain percentiles are too narrow for few groups.

    With n groups, each tail is Φ(√(n / (n - 1)) · t(0.025; n - 1)), which tends to 2.5 %.
    """
    tail = ndtr(math.sqrt(count / (count - 1)) * stdtrit(count - 1, LEVEL / 2))
    low, high = np.quantile(rates, [tail, 1 - tail])
    return float(low), float(high)


def bootstrap_test(differences: Floats, words: Floats, rates: Floats) -> Difference:
    """Test two systems, from their difference in errors in each group, and in rate in each resample.

    The interval excludes 0 exactly when p is below `LEVEL`.
    """
    difference = float(100 * differences.sum() / words.sum()) if words.any() else math.nan
    if (count := np.count_nonzero(words)) < FEWEST_FOR_RATE:
        return Difference(math.nan, difference, math.nan, math.nan)
    limits, floor = DifferenceLimits(differences, words), least_p(int(np.count_nonzero(differences)))
    p_value = max(_resampled_p(difference, rates, len(words)), limits.p_value(), floor)
    if count < FEWEST_FOR_DIFFERENCE:
        return Difference(max(p_value, least_p(int(count))), difference, math.nan, math.nan)
    low, high = _union(percentiles(rates, len(words)), limits.at(Z))
    return Difference(p_value, difference, low, high).consistent()


def _resampled_p(difference: float, rates: Floats, count: int) -> float:
    """Return the bootstrap's p value, which is twice the share of resamples on the far side of 0.

    Counting cannot give less than 1 in `RESAMPLES`, but a correction for many comparisons needs smaller
    values. So a thin tail is estimated from the normal distribution.
    """
    beyond = min(np.count_nonzero(rates <= 0), np.count_nonzero(rates >= 0))
    z = -ndtri((beyond + 1) / (len(rates) + 1))
    if beyond < FEW_RESAMPLES:
        z = max(z, abs(difference) / deviation if (deviation := rates.std()) else math.inf)
    # The inverse of the widening in `percentiles`.
    tail = float(stdtr(count - 1, -z * math.sqrt((count - 1) / count)))
    return min(1.0, 2 * tail)


def t_test(differences: Floats) -> float:
    """Return the two-sided p value of Student's paired test."""
    if len(differences) < 2:
        return math.nan
    if not (deviation := differences.std(ddof=1)):
        return least_p(int(np.count_nonzero(differences)))
    statistic = differences.mean() / deviation * math.sqrt(len(differences))
    return float(2 * stdtr(len(differences) - 1, -abs(statistic)))


def least_p(groups: int) -> float:
    """Return the smallest possible p value: the chance that either of two equal systems wins every group."""
    return min(1.0, 2.0 ** (1 - groups))


def holm(p_values: Sequence[float]) -> list[float]:
    """Return the p values with Holm's correction, which bounds the chance of any false rejection.

    A NaN stays NaN, and counts as a comparison.
    """
    values = np.array(p_values, dtype=np.float64)
    order = np.argsort(values)
    values[order] = np.maximum.accumulate(values[order] * np.arange(len(values), 0, -1))
    return list(map(float, np.minimum(values, 1)))

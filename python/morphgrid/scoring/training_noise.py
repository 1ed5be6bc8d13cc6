"""Adding the random variation between trainings to an interval and to a test. Rates are in percent.

A bootstrap over sentences of the replicates' mean already includes the variation that is independent from
sentence to sentence. It misses what a training gains or loses on all sentences, for example through the
weights that it got on dev. Resampling the replicates too gives far too narrow an interval when they are few.
So their margin is taken from Student's t, and the two margins are added in quadrature (Banerjee, 1961).
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri, stdtrit

from morphgrid.arrays import Floats
from morphgrid.scoring.significance import LEVEL, Difference, Z

_POWER = 0.8
_LEAST_P = 1e-100


class Noise(NamedTuple):
    """How a rate, averaged over replicates, would vary if they were all trained again."""

    variance: float
    freedom: float
    resampled: float
    """The part of the variance that resampling the groups already includes."""
    chances: float = 1
    """A Bonferroni factor, for when the same trained models were used to choose the pair that is tested."""

    def excess(self, z: float) -> float:
        """Return what the noise adds to a squared margin, at the level whose normal quantile is `z`."""
        student = float(stdtrit(self.freedom, ndtr(-z) / self.chances))
        return max(0.0, student**2 * self.variance - z**2 * self.resampled)

    @property
    def lasting(self) -> float:
        """The part of the variance that no larger test set would remove."""
        return max(0.0, self.variance - self.resampled)

    def shrunk(self, share: float) -> "Noise":
        """Return the noise on a larger test set, of which the present set is the given share."""
        resampled = share * (self.variance - self.lasting)
        return self._replace(variance=self.lasting + resampled, resampled=resampled)


def noise(by_group: Floats, words: Floats, by_fold: Floats, fold_words: Floats) -> list[Noise]:
    """Estimate the noise from tables of errors with a row per replicate. One replicate gives an empty list.

    Folds that were trained independently each add degrees of freedom, as far as their sizes and their
    variances are alike (Satterthwaite, 1946). Only half of that gain is counted, since a noisy fold's few
    replicates may agree by chance.
    """
    if (count := len(by_group)) < 2 or not words.any():
        return []
    scale = (100 / words.sum()) ** 2 / count
    if not (variances := by_fold.var(axis=0, ddof=1)).any():
        return []
    folds = min(float(part.sum() ** 2 / (part @ part)) for part in (variances, fold_words**2))
    residuals = by_group - np.outer(by_group.sum(axis=1) / words.sum(), words)
    resampled = residuals.var(axis=0, ddof=1).sum()
    return [Noise(float(scale * variances.sum()), (count - 1) * (1 + folds) / 2, float(scale * resampled))]


def widened(value: float, low: float, high: float, noises: Sequence[Noise]) -> tuple[float, float]:
    """Return a 95 % interval around `value`, widened by the training noise."""
    if not (excess := _excess(noises, Z)):
        return low, high
    return value - math.hypot(value - low, excess**0.5), value + math.hypot(high - value, excess**0.5)


def retested(test: Difference, noises: Sequence[Noise]) -> Difference:
    """Add training noise to a test. Its interval still excludes 0 exactly when p is below `LEVEL`."""
    if not noises or not test.p_value < 1:
        return Difference(test.p_value, test.difference, *widened(*test[1:], noises))
    from scipy.optimize import brentq

    plain = float(-ndtri(max(test.p_value, _LEAST_P) / 2))

    def shortfall(z: float) -> float:
        return test.difference**2 * ((z / plain) ** 2 - 1) + _excess(noises, z)

    z = brentq(shortfall, 0, plain, xtol=1e-9) if test.difference and shortfall(plain) > 0 else plain
    return Difference(float(2 * ndtr(-z)), test.difference, *widened(*test[1:], noises)).consistent()


def words_to_settle(
    difference: float, deviation: float, noises: Sequence[Noise], words: int, comparisons: int
) -> float:
    """Return the number of test words with which a difference of this size is detected with 80 % power.

    `deviation` is the standard error that resampling gives on the present `words`. The level is divided among
    `comparisons`. The result has two significant digits, and is infinite if no number of words would do. With
    noise, it is a lower bound, since further trainings may differ more than these few did.
    """
    from scipy.optimize import brentq

    z = float(-ndtri(LEVEL / comparisons / 2))

    def shortfall(root: float) -> float:
        share, variance = root**2, (root * deviation) ** 2
        margin = math.sqrt(z**2 * variance + _excess([part.shrunk(share) for part in noises], z))
        spread = math.sqrt(variance + sum(part.lasting for part in noises))
        return margin + float(ndtri(_POWER)) * spread - abs(difference)

    if shortfall(0) >= 0:
        return math.inf
    # With few sentences or few errors, a pair may be tied although the normal approximation separates it.
    # So the answer is at least twice the present number of words.
    most = math.sqrt(0.5)
    root = brentq(shortfall, 0, most, xtol=1e-15) if shortfall(most) > 0 else most
    return float(f"{words / root**2:.2g}")


def _excess(noises: Sequence[Noise], z: float) -> float:
    return sum(part.excess(z) for part in noises) if z else 0.0

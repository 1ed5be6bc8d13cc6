"""Confidence limits for few groups or few errors, where the bootstrap's limits are too narrow.

A resample holds only what the test set holds. It cannot show the hard speaker or the wholly misrecognised
sentence that a small set happens to lack, so these limits allow for one such unseen group. Rates are
fractions of 1, and `z` is the normal quantile of the level: 1.96 for 95 %.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import gammainccinv, gammaincinv, ndtr, stdtrit

from morphgrid.arrays import Floats

LONGEST_BURST = 20  # The most errors assumed for a sentence that is wholly misrecognised.
_MOST_DEVIATIONS = 1.5  # The most standard deviations that the allowance for skew may reach.
_LEAST_Z, _MOST_Z = 1e-3, 15.0


class _Allowance(NamedTuple):
    """How large the unseen group is taken to be.

    While few groups have errors it is a burst, a wholly misrecognised sentence. With more, it is a hard
    speaker.
    """

    burst_halved_at: int  # the number of groups with errors at which the allowance for a burst is halved
    skew: float  # the allowance for skew, as a multiple of the variance over the mean
    hard: float
    """The allowance for a hard group, as a multiple of an average group's count. It matters when the groups
    that were seen are all alike, and it fades as the rate rises."""


# These were set by simulation. A difference needs less, since each of its two parts gets an allowance.
_FOR_RATE, _FOR_DIFFERENCE = _Allowance(20, 3, 2.5), _Allowance(2, 2.25, 0)


class _Rate:
    """A count per word, with the gamma limits of Fay and Feuer (1997) on the jackknife's variance."""

    def __init__(self, counts: Floats, words: Floats, informative: int, allowance: _Allowance) -> None:
        total, size = float(words.sum()), len(words)
        self.value = float(counts.sum()) / total
        # How far the rate moves when each group is left out.
        self.influences = (counts - self.value * words) / (total - words) * math.sqrt((size - 1) / size)
        # Groups may agree by chance, so the variance is at least that of independent words.
        self._variance = max(float(self.influences @ self.influences), self.value * (1 - self.value) / total)
        # Groups of unequal size count as fewer.
        effective = total**2 / float(words @ words)
        self._freedom = max(1.0, effective - 1)
        burst = min(total / size, LONGEST_BURST) / total
        hard = allowance.hard * self.value * max(0.0, 1 - self.value) ** 2 / effective
        self._unseen = max(burst / (1 + informative / allowance.burst_halved_at), hard)
        self._skew = allowance.skew

    def margins(self, z: float) -> tuple[float, float]:
        """Return how far the true rate may lie below the measured one, and how far above."""
        tail, below, unseen = ndtr(-z), 0.0, self._unseen
        # Korn and Graubard's (1998) widening for few groups.
        variance = self._variance * (stdtrit(self._freedom, tail) / z) ** 2
        if variance:
            scale, deviation = variance / self.value, math.sqrt(variance)
            below = max(self.value - scale * gammaincinv(self.value / scale, tail), z * deviation)
            unseen = max(unseen, min(self._skew * scale, _MOST_DEVIATIONS * deviation))
        scale = (variance + unseen**2) / (self.value + unseen)
        above = scale * gammainccinv((self.value + unseen) / scale, tail) - self.value
        return float(min(below, self.value)), float(above)


def rate_limits(errors: Floats, words: Floats, z: float) -> tuple[float, float]:
    """Return the limits of an error rate, from the errors and words of two or more groups."""
    wrong, right = (
        _Rate(counts, words, int(np.count_nonzero(counts)), _FOR_RATE)
        for counts in (errors, np.maximum(words - errors, 0))
    )
    below, above = wrong.margins(z)
    # Near 100 %, it is the count of correct words that is small and skewed.
    low = max(0.0, wrong.value - max(below, right.margins(z)[1]))
    # Insertions can take a rate past 100 %, but two short sentences are no reason to print 1,000 %.
    highest = max(1.0, 2 * float(np.max(errors / np.maximum(words, 1))))
    return low, min(wrong.value + above, highest)


class DifferenceLimits:
    """The limits of a paired difference, which is the rate of errors added minus that of errors saved.

    The two rates' limits are combined by the method of Zou and Donner (2008).
    """

    def __init__(self, differences: Floats, words: Floats) -> None:
        differing = int(np.count_nonzero(differences))
        self._added, self._saved = (
            _Rate(np.maximum(sign * differences, 0), words, differing, _FOR_DIFFERENCE) for sign in (1, -1)
        )
        self._value = self._added.value - self._saved.value
        a, b = self._added.influences, self._saved.influences
        self._correlation = float(a @ b) / (math.sqrt((a @ a) * (b @ b)) or 1)

    def at(self, z: float) -> tuple[float, float]:
        """Return the lower and upper limit at the level whose normal quantile is `z`."""

        def joint(a: float, b: float) -> float:
            return math.sqrt(max(0.0, a * a + b * b - 2 * self._correlation * (a * b)))

        (fewer_added, more_added), (fewer_saved, more_saved) = self._added.margins(z), self._saved.margins(z)
        return self._value - joint(fewer_added, more_saved), self._value + joint(more_added, fewer_saved)

    def p_value(self) -> float:
        """Return the two-sided level at which the limits just reach zero."""
        from scipy.optimize import brentq

        def clearance(z: float) -> float:
            low, high = self.at(z)
            return max(low, -high)

        if clearance(_LEAST_Z) <= 0:
            return 1.0
        z = _MOST_Z if clearance(_MOST_Z) > 0 else brentq(clearance, _LEAST_Z, _MOST_Z, xtol=1e-6)
        return float(2 * ndtr(-z))

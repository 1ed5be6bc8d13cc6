"""Grouping the pieces of a recording by their level of background noise.

Amplifying a distant speaker amplifies the room's noise too. Such speech needs its own cepstral mean and fMLLR
transform.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from morphgrid.corpora.speech.decoding import Samples
from morphgrid.corpora.speech.pauses import FRAMES_PER_SECOND, Span, frame_powers

_BACKGROUND_QUANTILE = 0.03
_APART_DB = 12
_LEAST_SECONDS = 20
"""A group needs this much speech for a reliable mean and transform."""


def background_groups(samples: Samples, pieces: Sequence[Span], sample_rate: int) -> list[int]:
    """Return a group's number for each piece. Most recordings have a single group."""
    powers = (frame_powers(samples[first:end], sample_rate // FRAMES_PER_SECOND) for first, end in pieces)
    decibels = 10 * np.log10([max(np.quantile(power, _BACKGROUND_QUANTILE), 1e-12) for power in powers])
    seconds, order = np.array([end - first for first, end in pieces]) / sample_rate, np.argsort(decibels)
    return list(map(int, np.searchsorted(_thresholds(decibels[order], seconds[order]), decibels, "right")))


def _thresholds(decibels: NDArray[np.float64], seconds: NDArray[np.float64]) -> list[float]:
    """Return the levels at which to split the sorted `decibels` into groups.

    Each split maximises the variance between its two sides, weighted by duration, as in Otsu's method.
    """
    below, sums = np.cumsum(seconds)[:-1], np.cumsum(seconds * decibels)[:-1]
    above = seconds.sum() - below
    apart = (seconds @ decibels - sums) / above - sums / below
    merit = below * above * apart**2 * (np.minimum(below, above) >= _LEAST_SECONDS)
    if not merit.any() or apart[merit.argmax()] < _APART_DB:
        return []
    cut = int(merit.argmax()) + 1
    return [
        *_thresholds(decibels[:cut], seconds[:cut]),
        decibels[cut],
        *_thresholds(decibels[cut:], seconds[cut:]),
    ]

"""Bringing the speech of a recording to one level.

Subtracting a speaker's cepstral mean removes a constant level, but not a change of level. The level is
measured only on vowels, so that a pause or a breath is not taken for quiet speech, nor a click for loud
speech.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import fft, ndimage

from morphgrid.corpora.speech.decoding import Samples
from morphgrid.corpora.speech.pauses import FRAMES_PER_SECOND, frame_powers

_VOWEL_FRAMES = 5
_SYLLABLE_FRAMES = 15
_PROMINENCE_DB = 5
_PITCH_HZ = (60, 400)
_VOICED = 0.5
"""The least correlation of a vowel with itself one period later."""
_LEVELS_DB = np.arange(-100.0, 1.0)
_OUTLIER_DB = 15
"""A vowel's distance from a level is capped at this, so that outliers cannot move the level."""
_CHANGE_DB = 20
"""The cost of a change of level. It must reduce the vowels' total distance from their levels by more."""
_TARGET_DB = -22
"""The level of the result, relative to full scale. It leaves room for the peaks of stressed vowels."""
_QUIET_DB = -34
"""Below this level, the pauses of a 16-bit recording may have been rounded to zero."""
_FILLING = 0.15 / 32768
"""The standard deviation of the noise with which such a pause is filled."""


def levelled(samples: Samples, sample_rate: int) -> Samples:
    """Return the recording with all its speech scaled to one level.

    A recording whose level does not change is returned as it is, unless it is very quiet.
    """
    hop = sample_rate // FRAMES_PER_SECOND
    powers = frame_powers(samples, hop)
    power = ndimage.uniform_filter1d(powers, _VOWEL_FRAMES)
    decibels = 10 * np.log10(np.maximum(power, 10 ** (_LEVELS_DB[0] / 10)))
    highest = decibels == ndimage.maximum_filter1d(decibels, _SYLLABLE_FRAMES)
    prominent = decibels > ndimage.grey_opening(decibels, FRAMES_PER_SECOND) + _PROMINENCE_DB
    peaks = np.flatnonzero(highest & prominent).tolist()
    vowels = [peak for peak in peaks if _is_voiced(samples, peak * hop + hop // 2, sample_rate)]
    levels = _steps(decibels[vowels])
    changes = np.flatnonzero(np.diff(levels))
    if not len(changes) and (levels > _QUIET_DB).all():
        return samples
    # The quietest frame between two vowels lies on the quiet side of a jump, so nothing loud is amplified.
    edges = [(vowels[n] + decibels[vowels[n] : vowels[n + 1]].argmin()) * hop for n in changes]
    result, random = np.empty_like(samples), np.random.default_rng(0)
    for (first, end), level in zip(pairwise([0, *edges, len(samples)]), levels[[*changes, -1]], strict=True):
        stretch = np.subtract(samples[first:end], samples[first:end].mean(), out=result[first:end])
        if level <= _QUIET_DB:
            frames = stretch[: len(stretch) // hop * hop].reshape(-1, hop)
            dead = powers[first // hop :][: len(frames)] < (_FILLING / 10) ** 2
            frames[dead] += _FILLING * random.standard_normal((dead.sum(), hop), np.float32)
        stretch *= 10 ** ((_TARGET_DB - level) / 20)
    return result


def _is_voiced(samples: Samples, centre: int, sample_rate: int) -> bool:
    longest, shortest = (sample_rate // pitch for pitch in _PITCH_HZ)
    window = samples[max(0, centre - 2 * longest) : centre + 2 * longest]
    spectrum = fft.rfft(window - window.mean(), size := fft.next_fast_len(5 * longest, real=True))
    correlation = fft.irfft(np.abs(spectrum) ** 2, size)
    return bool(correlation[shortest:longest].max() > _VOICED * correlation[0])


def _steps(decibels: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return a level for each vowel, by a Viterbi search for the step function that fits them best."""
    costs = np.zeros(len(_LEVELS_DB))
    changed = np.empty((len(decibels), len(_LEVELS_DB)), bool)
    best = np.empty(len(decibels), int)
    for number, vowel_db in enumerate(decibels):
        changed[number] = costs > _CHANGE_DB
        costs = np.minimum(costs, _CHANGE_DB) + np.minimum(np.abs(_LEVELS_DB - vowel_db), _OUTLIER_DB)
        best[number] = costs.argmin()
        costs -= costs[best[number]]
    path = best.copy()
    for number in range(len(decibels) - 1, 0, -1):
        if not changed[number, path[number]]:
            path[number - 1] = path[number]
    return _LEVELS_DB[path]

"""Cutting a recording into pieces of speech, by dropping long silences and splitting at pauses."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

SHORTEST_SECONDS = 8
LONGEST_SECONDS = 25
FRAMES_PER_SECOND = 100
_PAUSE_FRAMES = 30
_SYLLABLE_FRAMES = 10
_MARGIN_FRAMES = 75
_BACKGROUND_FRAMES = 300
_LAST_BIT = (1 / 32768) ** 2
_DEAD_BELOW_PEAK = 1e-8
"""Digital silence is below the last bit and also 80 dB below the peak, unlike a quiet recording's pauses."""
_ABOVE_BACKGROUND = 4
"""A sound must have this many times the background's power (6 dB)."""

Span = tuple[int, int]


def speech_pieces(samples: NDArray[np.float32], sample_rate: int) -> list[Span]:
    """Return the first and the end sample of each piece in which something rises above the background.

    Features are normalised by their mean, so a long silence would spoil the speech beside it, and silence
    alone would pass for speech.
    """
    hop = sample_rate // FRAMES_PER_SECOND
    power = frame_powers(samples, hop)
    if (power > _LAST_BIT).sum() < _SYLLABLE_FRAMES:
        return []
    peak = np.quantile(power[power > _LAST_BIT], 0.98)  # A quantile, so that clicks are ignored.
    live = power > min(_LAST_BIT, _DEAD_BELOW_PEAK * peak)
    level = np.zeros(len(power))
    level[live] = _moving_mean(power[live], _SYLLABLE_FRAMES)
    # The background may change. A morphological opening follows such steps, but ignores shorter sounds.
    background = np.maximum(ndimage.grey_opening(level, _BACKGROUND_FRAMES), np.quantile(level[live], 0.05))
    loud = level > _ABOVE_BACKGROUND * background
    wanted = _moving_mean(loud, 2 * _MARGIN_FRAMES + 1) > 0
    # Models are not trained on digital silence, so it is not kept even as a margin.
    for first, end in _runs(~live):
        if end - first >= _SYLLABLE_FRAMES:
            wanted[first:end] = False
    return [
        (first * hop + start, first * hop + stop)
        for first, end in _runs(wanted)
        if end - first >= _SYLLABLE_FRAMES and loud[first:end].any()
        for start, stop in cut_at_pauses(
            samples[first * hop : end * hop if end < len(power) else None], sample_rate
        )
    ]


def cut_at_pauses(samples: NDArray[np.float32], sample_rate: int) -> list[Span]:
    """Cut the whole recording at its quietest points, and return each piece's first and end sample."""
    hop = sample_rate // FRAMES_PER_SECOND
    energy = _moving_mean(frame_powers(samples, hop), _PAUSE_FRAMES)
    shortest, longest = SHORTEST_SECONDS * FRAMES_PER_SECOND, LONGEST_SECONDS * FRAMES_PER_SECOND
    edges = [0]
    while len(energy) - edges[-1] > longest:
        first, end = edges[-1] + shortest, min(edges[-1] + longest, len(energy) - shortest)
        edges.append(first + int(energy[first:end].argmin()))
    return list(pairwise([*(edge * hop for edge in edges), len(samples)]))


def frame_powers(samples: NDArray[np.float32], hop: int) -> NDArray[np.float64]:
    """Return the power of each frame, after subtracting its mean to remove any DC offset."""
    frames = samples[: len(samples) // hop * hop].reshape(-1, hop)
    squares = np.einsum("ij,ij->i", frames, frames, dtype=np.float64)
    return np.asarray(squares / hop - frames.mean(axis=1, dtype=np.float64) ** 2)


def _moving_mean(values: NDArray[np.float64] | NDArray[np.bool_], width: int) -> NDArray[np.float64]:
    padded = np.pad(values.astype(np.float64), (width // 2, (width - 1) // 2), "reflect")
    return np.asarray(np.convolve(padded, np.full(width, 1 / width), "valid"))


def _runs(flags: NDArray[np.bool_]) -> list[Span]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))

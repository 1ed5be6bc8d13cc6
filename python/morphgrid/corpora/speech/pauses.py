"""Cutting a recording into pieces of speech: long silences go, and the rest is cut where it is quietest."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

SHORTEST_SECONDS = 8
LONGEST_SECONDS = 25
_FRAMES_PER_SECOND = 100
_PAUSE_FRAMES = 30
_SYLLABLE_FRAMES = 10
_MARGIN_FRAMES = 75
_LAST_BIT = (1 / 32768) ** 2
_DEAD_BELOW_PEAK = 1e-7
"""In power: 70 dB. The pauses of a quiet recording are below the last bit too, but are not dead."""
_ABOVE_BACKGROUND = 4
"""In power: 6 dB."""

Span = tuple[int, int]


def speech_pieces(samples: NDArray[np.float32], sample_rate: int) -> list[Span]:
    """The first and the end sample of each piece in which something rises above the background.

    Features are normalised by their mean, so a long silence would spoil the speech beside it, and silence
    alone would pass for speech.
    """
    hop = sample_rate // _FRAMES_PER_SECOND
    power = _energy(samples, hop) / hop
    if (power > _LAST_BIT).sum() < _SYLLABLE_FRAMES:
        return []
    live = power > min(_LAST_BIT, _DEAD_BELOW_PEAK * power.max())
    level = np.zeros(len(power))
    level[live] = _moving_mean(power[live], _SYLLABLE_FRAMES)
    loud = level > _ABOVE_BACKGROUND * np.quantile(level[live], 0.05)
    wanted = _moving_mean(loud, 2 * _MARGIN_FRAMES + 1) > 0
    # Digital silence is like nothing that a model has heard, so it is no use even as a margin.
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
    """The first and the end sample of each piece. Together they are the whole recording."""
    hop = sample_rate // _FRAMES_PER_SECOND
    energy = _moving_mean(_energy(samples, hop), _PAUSE_FRAMES)
    shortest, longest = SHORTEST_SECONDS * _FRAMES_PER_SECOND, LONGEST_SECONDS * _FRAMES_PER_SECOND
    edges = [0]
    while len(energy) - edges[-1] > longest:
        first, end = edges[-1] + shortest, min(edges[-1] + longest, len(energy) - shortest)
        edges.append(first + int(energy[first:end].argmin()))
    return list(pairwise([*(edge * hop for edge in edges), len(samples)]))


def _energy(samples: NDArray[np.float32], hop: int) -> NDArray[np.float64]:
    """Of each frame, about its own mean: a sound card's offset is no sound."""
    frames = samples[: len(samples) // hop * hop].reshape(-1, hop)
    squares = np.einsum("ij,ij->i", frames, frames, dtype=np.float64)
    return np.asarray(squares - frames.sum(axis=1, dtype=np.float64) ** 2 / hop)


def _moving_mean(values: NDArray[np.float64] | NDArray[np.bool_], width: int) -> NDArray[np.float64]:
    padded = np.pad(values.astype(np.float64), (width // 2, (width - 1) // 2), "reflect")
    return np.asarray(np.convolve(padded, np.full(width, 1 / width), "valid"))


def _runs(flags: NDArray[np.bool_]) -> list[Span]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))

"""Cutting a long recording where it is quietest."""

import numpy as np
from numpy.typing import NDArray

SHORTEST_SECONDS = 8
LONGEST_SECONDS = 25
_FRAMES_PER_SECOND = 100
_PAUSE_FRAMES = 30


def cut_at_pauses(samples: NDArray[np.float32], sample_rate: int) -> list[tuple[int, int]]:
    """The first and the end sample of each piece. Together they are the whole recording."""
    hop = sample_rate // _FRAMES_PER_SECOND
    frames = samples[: len(samples) // hop * hop].reshape(-1, hop)
    energy = np.convolve(np.einsum("ij,ij->i", frames, frames), np.ones(_PAUSE_FRAMES), "same")
    shortest, longest, edges = (
        SHORTEST_SECONDS * _FRAMES_PER_SECOND,
        LONGEST_SECONDS * _FRAMES_PER_SECOND,
        [0],
    )
    while len(frames) - edges[-1] > longest:
        first, end = edges[-1] + shortest, min(edges[-1] + longest, len(frames) - shortest)
        edges.append(first + int(energy[first:end].argmin()))
    starts = [edge * hop for edge in edges]
    return list(zip(starts, [*starts[1:], len(samples)], strict=True))

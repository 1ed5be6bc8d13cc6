"""morphgrid's resampler as matrices, with which plain Kaldi programs can compute the same samples."""

import math
from pathlib import Path

import numpy as np
import soxr
from numpy.typing import NDArray

from morphgrid.matrices import write_matrix

USUAL_RATES = (8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000, 88200, 96000)
_REACH = 128
"""The filter's response dies away within this many samples, at the lower of the two rates."""
_MOST_NUMBERS = 1 << 21


def write_resamplers(folder: Path, sample_rate: int) -> None:
    """Write <rate>.mat, a binary Kaldi matrix, for each usual rate in a simple ratio to `sample_rate`."""
    folder.mkdir()
    for rate in USUAL_RATES:
        if rate != sample_rate and (matrix := _matrix(rate, sample_rate)) is not None:
            with (folder / f"{rate}.mat").open("wb") as file:
                write_matrix(file, matrix)


def _matrix(old_rate: int, new_rate: int) -> NDArray[np.float32] | None:
    """Return the matrix that maps three blocks of old samples to the new samples of the middle block.

    Resampling is linear, so column n is its response to an impulse at sample n. Return None if the matrix
    would be too large.
    """
    old, new = (rate // math.gcd(old_rate, new_rate) for rate in (old_rate, new_rate))
    periods = math.ceil(_REACH / min(old, new))
    old, new = old * periods, new * periods
    if 3 * old * new > _MOST_NUMBERS:
        return None
    pulses = np.eye(3 * old, dtype=np.float32)
    return np.stack([soxr.resample(pulse, old_rate, new_rate)[new : 2 * new] for pulse in pulses], axis=1)

"""Augmenting the features of training speech, for a corpus that has no audio to perturb."""

import numpy as np
import torch
from torch import Tensor

_MIXING, _SHIFT, _NOISE = 0.35, 0.2, 0.4
"""The most that each adds at a strength of 1, in standard deviations of the features."""


def distorted(frames: Tensor, strength: float, random: np.random.Generator) -> Tensor:
    """Return standardised frames under one random affine map, with noise. A frame is two rows of features.

    The map imitates the mismatch that remains after adaptation to a new speaker or channel.
    """
    if not strength:
        return frames
    rows = frames.reshape(2 * len(frames), -1)
    size, mapped, noisy = rows.shape[1], strength * random.random(), strength * random.random()

    def normal(deviation: float, *shape: int) -> Tensor:
        return torch.from_numpy(random.standard_normal(shape, np.float32)).to(frames.device).mul_(deviation)

    change = rows @ normal(_MIXING * mapped / size**0.5, size, size) + normal(_SHIFT * mapped, size)
    return (rows + change + normal(_NOISE * noisy, *rows.shape)).reshape(frames.shape)

"""What all training loops share, so that their results do not depend on the number of cores."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor

from morphgrid.errors import MorphgridError
from morphgrid.neural import compute

Part = TypeVar("Part")


class Progress(NamedTuple):
    done: int
    total: int
    loss: float
    """The mean loss per output frame or token over the latest updates."""


def summed_gradients(
    gradients: Callable[[Part], tuple[float, Sequence[Tensor]]],
    parts: Iterable[Part],
    cores: compute.Cores,
    step: int,
) -> tuple[float, Sequence[Tensor]]:
    """Return the loss and the gradients of the update `step`, summed over its parts in their order."""
    results = compute.in_order(gradients, parts, cores)
    loss, sums = next(results)
    for more, terms in results:
        loss += more
        for so_far, term in zip(sums, terms, strict=True):
            so_far.add_(term)
    if not math.isfinite(loss):
        raise MorphgridError(f"The loss is not finite at update {step + 1}. Lower the learning rate.")
    return loss, sums


def dropout_mask(random: np.random.Generator, share: float, *size: int) -> Tensor:
    """Return a dropout mask that is 0 in about `share` of its entries, and whose mean is 1.

    PyTorch's dropout is not repeatable here, because all threads draw from one generator in no fixed order.
    """
    limit = round(share * 256)
    chosen = np.frombuffer(random.bytes(math.prod(size)), np.uint8).reshape(size) >= limit
    mask = torch.from_numpy(chosen.view(np.uint8)).to(compute.device(), compute.precision())
    return mask.mul_(256 / (256 - limit))

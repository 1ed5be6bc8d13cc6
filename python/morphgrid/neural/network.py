"""The network: a projection, residual convolutions over time, and a softmax for each output frame."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from morphgrid.errors import UserError
from morphgrid.files import read_json, write_json
from morphgrid.neural import compute
from morphgrid.neural.frames import Frames, Item
from morphgrid.neural.settings import Shape

DILATIONS = (1, 2, 3)
"""How far each block in turn looks to either side, in frames."""
ROUND = 64
"""Lengths are padded to a multiple of this, since the CPU's kernels are compiled and kept for each length."""


class Network(nn.Module):
    """Gives `rate` rows of scores over `classes` for each input frame."""

    mean: Tensor
    scale: Tensor

    def __init__(self, dimension: int, classes: int, rate: int, shape: Shape) -> None:
        super().__init__()
        self.sizes = {"dimension": dimension, "classes": classes, "rate": rate}
        self.shape, self.rate = shape, rate
        width = shape.width
        self.register_buffer("mean", torch.zeros(dimension))
        self.register_buffer("scale", torch.ones(dimension))
        self.projection = nn.Linear(dimension, width)
        self.blocks = nn.ModuleList(_Block(width, DILATIONS[n % len(DILATIONS)]) for n in range(shape.blocks))
        self.norm = nn.LayerNorm(width)
        self.output = nn.Linear(width // rate, classes)

    def standardized(self, frames: NDArray[np.float16]) -> Tensor:
        """Return the frames on the device, with the training set's mean and variance taken out."""
        return torch.from_numpy(frames).to(self.mean.device).float().sub_(self.mean).mul_(self.scale)

    def forward(self, x: Tensor, present: Tensor, drop: Callable[[Tensor], Tensor] = lambda x: x) -> Tensor:
        """Return the logits of standardised frames. `present` is 0 in the gaps between pieces of speech."""
        precision = compute.precision()
        with torch.autocast(x.device.type, precision, enabled=precision != torch.float32):
            x = self.projection(x)
            for block in self.blocks:
                x = x + block(x, present.to(x.dtype), drop)
            logits: Tensor = self.output(drop(self.norm(x)).reshape(len(x) * self.rate, -1))
        return logits

    def save(self, folder: Path) -> None:
        write_json(folder / "network.json", self.sizes | {"shape": asdict(self.shape)})
        save_file(self.state_dict(), folder / "network.safetensors")

    @classmethod
    def load(cls, folder: Path) -> "Network":
        sizes = read_json(folder / "network.json")
        network = cls(**sizes | {"shape": Shape(**sizes["shape"])})
        network.load_state_dict(load_file(folder / "network.safetensors"))
        return network.to(compute.device())


class _Block(nn.Module):
    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.dilation = dilation
        self.norm = nn.LayerNorm(width)
        self.context = nn.Linear(3 * width, width)
        self.mix = nn.Linear(width, width)

    def forward(self, x: Tensor, present: Tensor, drop: Callable[[Tensor], Tensor]) -> Tensor:
        x, reach = self.norm(x) * present, self.dilation
        wide = functional.pad(x, (0, 0, reach, reach))
        spliced = torch.cat([wide[: len(x)], x, wide[2 * reach :]], dim=1)
        result: Tensor = self.mix(drop(functional.relu(self.context(spliced))))
        return result


def log_posteriors(
    network: Network, frames: Frames, cores: compute.Cores = 1
) -> Iterator[tuple[str, NDArray[np.float32]]]:
    """Yield each utterance's name and log posteriors, with `network.rate` rows for each input frame."""
    if frames.items and frames.dimension != len(network.mean):
        raise UserError("The network was trained on features of a different dimension.")

    def score(item: Item) -> tuple[str, NDArray[np.float32]]:
        with torch.inference_mode():
            x = functional.pad(network.standardized(frames.read(item)), (0, 0, 0, -item.length % ROUND))
            present = torch.arange(len(x), device=x.device)[:, None] < item.length
            logits = network(x, present)[: item.length * network.rate]
            return item.name, logits.float().log_softmax(dim=1).cpu().numpy()

    return compute.in_order(score, frames.items, cores)

"""The state of a training run in one safetensors file, which is replaced in one step."""

import os
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save

SECONDS = 1.0
SHARE = 0.01
"""Checkpoints are `SECONDS` apart, or further if writing them would take more than this share of the time."""


class Checkpoints:
    """Keeps the weights, the optimiser's state, and the loss of each update so far, if given a path."""

    def __init__(self, path: Path | None, network: torch.nn.Module, optimizer: torch.optim.Optimizer) -> None:
        self._path, self._network, self._optimizer = path, network, optimizer
        self._due = time.monotonic() + SECONDS

    def restore(self) -> list[float]:
        """Load the checkpoint, if there is one, into the network and the optimiser, and return its losses."""
        if not self._path or not self._path.exists():
            return []
        groups = defaultdict[str, dict[str, torch.Tensor]](dict)
        for key, value in load_file(self._path).items():
            group, name = key.split("/")
            groups[group][name] = value.clone()
        self._network.load_state_dict(groups.pop("network"))
        losses: list[float] = groups.pop("losses")["all"].tolist()
        states = {int(number): state for number, state in groups.items()}
        self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": states})
        return losses

    def offer(self, losses: Sequence[float]) -> None:
        """Write a checkpoint if one is due."""
        if self._path and (now := time.monotonic()) >= self._due:
            self._save(self._path, losses)
            self._due = now + max(SECONDS, (time.monotonic() - now) / SHARE)

    def _save(self, path: Path, losses: Sequence[float]) -> None:
        tensors = {f"network/{name}": value for name, value in self._network.state_dict().items()}
        for number, state in self._optimizer.state_dict()["state"].items():
            tensors |= {f"{number}/{name}": value for name, value in state.items()}
        path.parent.mkdir(parents=True, exist_ok=True)
        with (partial := path.with_name(f"{path.name}.{os.getpid()}")).open("wb") as file:
            file.write(save(tensors | {"losses/all": torch.tensor(losses, dtype=torch.float64)}))
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)

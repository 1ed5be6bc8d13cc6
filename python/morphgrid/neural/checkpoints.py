"""The state of a training run in one safetensors file, which is replaced in one step."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save


def save_checkpoint(
    path: Path, network: torch.nn.Module, optimizer: torch.optim.Optimizer, losses: Sequence[float]
) -> None:
    """Write the weights, the optimiser's state, and the loss of each update so far."""
    tensors = {f"network/{name}": value for name, value in network.state_dict().items()}
    for number, state in optimizer.state_dict()["state"].items():
        tensors |= {f"{number}/{name}": value for name, value in state.items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    with (partial := path.with_name(f"{path.name}.{os.getpid()}")).open("wb") as file:
        file.write(save(tensors | {"losses/all": torch.tensor(losses, dtype=torch.float64)}))
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


def restore_checkpoint(path: Path, network: torch.nn.Module, optimizer: torch.optim.Optimizer) -> list[float]:
    """Put the network and the optimiser back as they were, and return the losses."""
    groups = defaultdict[str, dict[str, torch.Tensor]](dict)
    for key, value in load_file(path).items():
        group, name = key.split("/")
        groups[group][name] = value.clone()
    network.load_state_dict(groups.pop("network"))
    losses: list[float] = groups.pop("losses")["all"].tolist()
    states = {int(number): state for number, state in groups.items()}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": states})
    return losses

"""Training a network, for any loss. The result depends on the seed, and not on cores or interruptions."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor

from morphgrid.errors import UserError
from morphgrid.files import write_lines
from morphgrid.neural import compute
from morphgrid.neural.checkpoints import Checkpoints
from morphgrid.neural.distortion import distorted
from morphgrid.neural.frames import STEP_SECONDS, Frames, Item
from morphgrid.neural.muon import Muon
from morphgrid.neural.network import DILATIONS, ROUND, Network
from morphgrid.neural.settings import Schedule, Shape
from morphgrid.neural.updates import Progress, dropout_mask, summed_gradients

_PART_FRAMES = 512
"""An update is the sum over parts of about this size, each of which takes one core."""
_GAP = max(DILATIONS)
_MASK_FRAMES = 5
_WARM_UP = 0.05
_MUON_RATE = 3
"""Muon's learning rate, as a multiple of AdamW's."""


class Piece(NamedTuple):
    """The frames of an item from `start` to `end`."""

    item: Item
    start: int
    end: int


class Objective(Protocol):
    """What a network is to learn."""

    classes: int
    rate: int
    """Output frames for each input frame."""
    piece_frames: int | None
    """Utterances are cut into pieces of about this length. With None, they are trained on whole."""

    def usable(self, item: Item) -> bool: ...

    def loss(self, logits: Sequence[Tensor], pieces: Sequence[Piece]) -> Tensor:
        """Return the loss summed over the pieces. Their logits may be in bfloat16, and on a GPU."""


def train(
    frames: Frames,
    objective: Objective,
    shape: Shape,
    schedule: Schedule,
    out: Path,
    checkpoint: Path | None = None,
    cores: compute.Cores = 1,
    progress: Callable[[Progress], None] = lambda progress: None,
) -> Network:
    """Train a network, and write it to `out` with its learning curve, curve.tsv.

    Training goes on from the file `checkpoint` if that exists, so it must come from the same arguments.
    """
    if not (items := [item for item in frames.items if item.length and objective.usable(item)]):
        raise UserError("None of the training utterances can be used to train the network.")
    with torch.random.fork_rng([]):
        torch.manual_seed(schedule.seed)
        network = Network(frames.dimension, objective.classes, objective.rate, shape)
    network.mean, network.scale = _statistics(frames, items)
    parameters = list(network.to(compute.device()).parameters())
    matrices = [p for p in network.blocks.parameters() if p.ndim == 2 and schedule.optimizer == "muon"]
    muon, others = Muon(matrices), [p for p in parameters if all(p is not x for x in matrices)]
    optimizer = torch.optim.AdamW(
        others, schedule.learning_rate, (0.9, 0.98), weight_decay=schedule.weight_decay, fused=True
    )
    checkpoints = Checkpoints(checkpoint, torch.nn.ModuleList([network, muon]), optimizer)
    losses = checkpoints.restore()
    updates = partial(_updates, items, objective.piece_frames, schedule)
    total, first = sum(1 for _ in updates()), len(losses)

    def gradients(part: tuple[tuple[int, int], list[Piece]]) -> tuple[float, Sequence[Tensor]]:
        random = np.random.default_rng([schedule.seed, 1, *part[0]])
        loss = objective.loss(_logits(network, frames, part[1], schedule, random), part[1])
        return loss.item(), torch.autograd.grad(loss, parameters)

    for step, parts in islice(enumerate(updates()), first, None):
        rows = objective.rate * sum(piece.end - piece.start for part in parts for piece in part)
        numbered = [((step, n), part) for n, part in enumerate(parts)]
        loss, sums = summed_gradients(gradients, numbered, cores, step)
        for parameter, gradient in zip(parameters, sums, strict=True):
            parameter.grad = gradient.div_(rows)
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        share = min((step + 1) / (_WARM_UP * total), (total - step) / ((1 - _WARM_UP) * total))
        optimizer.param_groups[0]["lr"] = schedule.learning_rate * share
        optimizer.step()
        muon.step(_MUON_RATE * schedule.learning_rate * share)
        losses.append(loss / rows)
        checkpoints.offer(losses)
        progress(Progress(step + 1, total, float(np.mean(losses[-50:]))))
    network.save(out)
    rows_of_curve = (f"{n}\t{n / total * schedule.epochs:.3f}\t{x:.4f}" for n, x in enumerate(losses, 1))
    write_lines(out / "curve.tsv", ["update\tepoch\tloss", *rows_of_curve])
    return network


def _statistics(frames: Frames, items: Sequence[Item]) -> tuple[Tensor, Tensor]:
    """Return each dimension's mean and inverse standard deviation, from a few hundred evenly spaced items."""
    sums, count = torch.zeros(2, frames.dimension, dtype=torch.float64), 0
    for item in items[:: max(1, len(items) // 200)]:
        x = torch.from_numpy(frames.read(item)).double()
        sums += torch.stack([x.sum(dim=0), x.square().sum(dim=0)])
        count += len(x)
    mean, squares = sums / count
    return mean.float(), (squares - mean**2 + 1e-6).rsqrt().float()


def _updates(items: Sequence[Item], size: int | None, schedule: Schedule) -> Iterator[list[list[Piece]]]:
    """Yield the parts of each update. An epoch takes every item once, newly cut and shuffled."""
    parts_per_update = max(1, round(schedule.batch_seconds / STEP_SECONDS / _PART_FRAMES))
    for epoch in range(schedule.epochs):
        random = np.random.default_rng([schedule.seed, 0, epoch])
        spans = np.concatenate([_spans(n, item.length, size, random) for n, item in enumerate(items)])
        parts: list[list[Piece]] = []
        filled = update_frames = 0
        for row in random.permutation(spans):
            number, start, end = row.tolist()
            length = end - start + _GAP
            if not parts or filled + length > _PART_FRAMES:
                if update_frames > (parts_per_update - 0.5) * _PART_FRAMES:
                    yield parts
                    parts, update_frames = [], 0
                parts.append([])
                filled = 0
            parts[-1].append(Piece(items[number], start, end))
            filled, update_frames = filled + length, update_frames + length
        yield parts


def _spans(number: int, length: int, size: int | None, random: np.random.Generator) -> np.ndarray:
    cuts = np.array([0, *(range(int(random.integers(size)) + 1, length, size) if size else ()), length])
    return np.column_stack([np.full(len(cuts) - 1, number), cuts[:-1], cuts[1:]])


def _logits(
    network: Network, frames: Frames, pieces: Sequence[Piece], schedule: Schedule, random: np.random.Generator
) -> list[Tensor]:
    """Return each piece's logits under dropout. The pieces run as one sequence, with gaps between them."""
    device, precision = compute.device(), compute.precision()
    kept = partial(dropout_mask, random)
    sizes = [size for piece in pieces for size in (piece.end - piece.start, _GAP)]
    sizes[-1] = -sum(sizes[:-1]) % ROUND
    x = torch.zeros(sum(sizes), frames.dimension, dtype=precision, device=device)
    present = torch.zeros(len(x), 1, dtype=precision, device=device)
    for piece, rows, marks in zip(
        pieces, torch.split(x, sizes)[::2], torch.split(present, sizes)[::2], strict=True
    ):
        clean = network.standardized(frames.read(*piece))
        rows.copy_(distorted(clean, schedule.distortion, random)).mul_(
            kept(schedule.input_dropout, x.shape[1])
        )
        marks.fill_(1)
    for start in random.integers(len(x), size=round(schedule.time_masking * len(x) / _MASK_FRAMES)):
        x[start : start + _MASK_FRAMES] = 0
    logits = network(x, present, lambda hidden: hidden * kept(schedule.dropout, *hidden.shape))
    return list(torch.split(logits, [size * network.rate for size in sizes])[::2])

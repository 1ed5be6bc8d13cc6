"""Training a Transformer on a text. The result depends on the seed, and not on cores or interruptions."""

import math
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from morphgrid.arrays import Ints
from morphgrid.files import write_lines
from morphgrid.neural import compute
from morphgrid.neural.checkpoints import Checkpoints
from morphgrid.neural.muon import Muon
from morphgrid.neural.updates import Progress, dropout_mask, summed_gradients
from morphgrid.neural_lm.network import Transformer
from morphgrid.neural_lm.rows import PADDING, pack
from morphgrid.neural_lm.scoring import PART_TOKENS, row_scores, text_scores
from morphgrid.neural_lm.settings import Schedule, Shape
from morphgrid.neural_lm.text import Text

PATIENCE = 2
"""Training stops when the held-out loss has not improved in this many checks."""
_CONTEXT_WORDS = 40
_FEWEST_UPDATES = 200
"""Batches shrink where the budget would give fewer updates than this."""
_FEWEST_BETWEEN_CHECKS = 20
_WARM_UP, _COOL_DOWN = 0.02, 0.7


class Outcome(NamedTuple):
    bits_per_char: float
    """The bits per character on the held-out text."""
    tokens: int
    """The number of tokens that the kept weights were trained on."""
    epochs: float
    spent_budget: bool
    """Whether those are the weights at the end of the budget."""


class _State(nn.Module):
    """All that a checkpoint holds, beside AdamW's state."""

    held_out: Tensor

    def __init__(self, network: Transformer, updates: int) -> None:
        super().__init__()
        self.latest, self.best = network, deepcopy(network)
        self.muon = Muon([p for p in network.layers.parameters() if p.ndim == 2])
        self.register_buffer("held_out", torch.full([updates], torch.inf, dtype=torch.float64))

    @property
    def best_update(self) -> int:
        return int(self.held_out.argmin())

    @property
    def has_stalled(self) -> bool:
        return int(self.held_out[self.best_update + 1 :].isfinite().sum()) >= PATIENCE


def train(
    text: Text,
    held_out: Text,
    shape: Shape,
    schedule: Schedule,
    out: Path,
    checkpoint: Path | None = None,
    cores: compute.Cores = 1,
    progress: Callable[[Progress], None] = lambda progress: None,
) -> Outcome:
    """Train a network, and write the weights that were best on `held_out` to `out`, with curve.tsv.

    Training goes on from the file `checkpoint` if that exists, so it must come from the same arguments.
    """
    words, tokens, _ = text.sizes()
    context = 16 * math.ceil(_CONTEXT_WORDS * tokens / words / 16)
    budget = schedule.tokens or schedule.epochs * tokens
    rows = max(1, round(min(schedule.batch_tokens, budget / _FEWEST_UPDATES) / context))
    total = math.ceil(budget / (rows * context))
    between_checks = max(_FEWEST_BETWEEN_CHECKS, round(tokens / (rows * context)))
    parts = 1 if compute.device().type == "cuda" else max(1, min(rows, round(rows * context / PART_TOKENS)))

    with torch.random.fork_rng([]):
        torch.manual_seed(schedule.seed)
        network = Transformer(len(text.spellings.vocabulary), context, shape)
    state = _State(network.to(compute.device()), total)
    # AdamW trains all but the layers' matrices.
    others = [p for name, p in network.named_parameters() if p.ndim < 2 or not name.startswith("layers")]
    adam = torch.optim.AdamW(others, betas=(0.9, 0.99), eps=1e-10, weight_decay=0.02, fused=True)
    checkpoints = Checkpoints(checkpoint, state, adam)
    losses = checkpoints.restore()
    # Gradients are taken in the faster precision, and added to weights that keep all their bits.
    working = deepcopy(network).to(compute.precision())

    def gradients(part: tuple[tuple[int, int], Ints]) -> tuple[float, Sequence[Tensor]]:
        random = np.random.default_rng([schedule.seed, 1, *part[0]])
        loss = -row_scores(working, part[1], partial(_dropped, random, schedule.dropout)).sum()
        return loss.item(), torch.autograd.grad(loss, list(working.parameters()))

    stream = islice(_rows(text, context, schedule.seed), len(losses) * rows, None)
    while (step := len(losses)) < total and not state.has_stalled:
        batch = np.stack(list(islice(stream, rows)))
        targets = int((batch[:, 2] != PADDING).sum())
        numbered = [((step, n), part) for n, part in enumerate(np.array_split(batch, parts))]
        loss, sums = summed_gradients(gradients, numbered, cores, step)
        for parameter, gradient in zip(network.parameters(), sums, strict=True):
            parameter.grad = gradient.float().div_(targets)
        share = min(1, (step + 1) / (_WARM_UP * total), (total - step) / (_COOL_DOWN * total))
        adam.param_groups[0]["lr"] = schedule.learning_rate * share
        adam.step()
        state.muon.step(schedule.learning_rate * share)
        working.load_state_dict(network.state_dict())
        losses.append(loss / targets)
        if (step + 1) % between_checks == 0 or step + 1 == total:
            state.held_out[step] = -float(text_scores(working, held_out, cores).mean())
            if state.best_update == step:
                state.best.load_state_dict(network.state_dict())
        checkpoints.offer(losses)
        progress(Progress(step + 1, total, float(np.mean(losses[-50:]))))

    state.best.save(out)
    _write_curve(out / "curve.tsv", losses, state.held_out.tolist(), rows * context)
    seen = (state.best_update + 1) * rows * context
    _, targets, characters = held_out.sizes()
    bits = float(state.held_out.min()) * targets / math.log(2) / characters
    return Outcome(bits, seen, seen / tokens, state.best_update + 1 == total)


def _rows(text: Text, length: int, seed: int) -> Iterator[Ints]:
    """Yield rows without end. An epoch takes every sentence once, newly shuffled and packed."""
    for epoch in count():
        random = np.random.default_rng([seed, 0, epoch])
        for chunk in text.chunks(random):
            yield from random.permutation(pack(chunk, length)[0])


def _dropped(random: np.random.Generator, share: float, x: Tensor) -> Tensor:
    return x * dropout_mask(random, share, *x.shape) if share else x


def _write_curve(path: Path, losses: Sequence[float], held_out: Sequence[float], batch: int) -> None:
    checks = (f"{loss:.4f}" if math.isfinite(loss) else "" for loss in held_out)
    rows = enumerate(zip(losses, checks, strict=False), 1)
    lines = (f"{number}\t{number * batch}\t{loss:.4f}\t{check}" for number, (loss, check) in rows)
    write_lines(path, ["update\ttokens\tloss\theld_out_loss", *lines])

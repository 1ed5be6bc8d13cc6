"""The Transformer, which is built to learn as much as it can in minutes of a CPU.

Attention falls off with distance (ALiBi), so there are no position embeddings. Each sublayer's input is mixed
with that of the token before. The softmax has two levels, so a large vocabulary costs little.
"""

from collections.abc import Callable
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from morphgrid.files import read_json, write_json
from morphgrid.neural import compute
from morphgrid.neural_lm.settings import HEAD, Shape

_COMMON = 1024
"""The number of common tokens in the first level of the softmax."""
_LARGEST_CLASS = 4096
_ROUND = 16
"""Rows are padded to a multiple of this, since the CPU's kernels are compiled and kept for each size."""

Change = Callable[[Tensor], Tensor]


class Layout(NamedTuple):
    """How the tokens of some rows follow each other."""

    distances: Tensor
    """How far back each token is from each other, or -1 if it is masked. Its shape is (rows, length, length).
    """
    previous: Change
    """Gives each token the vector of the one before it, or zeros."""


class Transformer(nn.Module):
    """A causal Transformer LM whose attention spans `context` tokens."""

    def __init__(self, tokens: int, context: int, shape: Shape) -> None:
        super().__init__()
        self.sizes = {"tokens": tokens, "context": context}
        self.context, self.shape = context, shape
        self.limits = [0, min(tokens, _COMMON)]
        while (last := self.limits[-1]) < tokens:
            self.limits.append(min(tokens, last + min(last, _LARGEST_CLASS)))
        self.embedding = nn.Parameter(torch.randn(tokens, shape.width) * 0.1)
        # The rows before the tokens' stand for the classes of rarer tokens.
        self.classes = len(self.limits) - 2
        self.output = nn.Parameter(torch.randn(self.classes + tokens, shape.width) * 0.02)
        self.bias = nn.Parameter(torch.zeros(self.classes + tokens))
        self.layers = nn.ModuleList(_Layer(shape.width) for _ in range(shape.layers))
        self.norm = nn.LayerNorm(shape.width)

    def forward(self, tokens: Tensor, layout: Layout, drop: Change = lambda x: x) -> Tensor:
        """Return a vector for each token of the rows, end to end."""
        heads, distances = self.shape.width // HEAD, layout.distances[:, None]
        slopes = 2 ** torch.linspace(-1, -5, heads, device=tokens.device)[:, None, None]
        hidden = (distances < 0) | (distances >= self.context)
        bias = (-slopes * distances).to(self.embedding.dtype).masked_fill_(hidden, -torch.inf).flatten(0, 1)
        x = drop(_normalized(functional.embedding(tokens.flatten(), self.embedding)))
        for layer in self.layers:
            x = layer(x, bias, layout.previous, drop)
        return drop(self.norm(x))

    def log_probabilities(self, states: Tensor, targets: Tensor, exact: bool = True) -> Tensor:
        """Return the log probability of each row's target. Unless `exact`, the softmax may be in bfloat16."""
        sizes = [end - start for start, end in pairwise(self.limits)]
        sizes[0] += self.classes
        tables = list(zip(torch.split(self.output, sizes), torch.split(self.bias, sizes), strict=True))

        def softmax(level: int, rows: Tensor, columns: Tensor) -> Tensor:
            padded = functional.pad(rows, (0, 0, 0, extra)) if (extra := -len(rows) % _ROUND) else rows
            logits = functional.linear(padded, *tables[level])
            table = (logits.float() if exact else logits).log_softmax(dim=1)
            wanted = functional.pad(columns, (0, extra))
            return -functional.nll_loss(table, wanted, reduction="none")[: len(rows)].float()

        limits = torch.tensor(self.limits, device=targets.device)
        levels = torch.bucketize(targets, limits, right=True) - 1
        first = softmax(0, states, torch.where(levels > 0, levels - 1, targets + self.classes))
        if not self.classes:
            return first
        counts = levels.bincount(minlength=len(sizes)).tolist()
        rare = levels.argsort(stable=True)[counts[0] :]
        rows, columns = states.index_select(0, rare), (targets - limits[levels])[rare]
        parts = zip(torch.split(rows, counts[1:]), torch.split(columns, counts[1:]), strict=True)
        return first.index_add(0, rare, torch.cat([softmax(n, *part) for n, part in enumerate(parts, 1)]))

    def save(self, folder: Path) -> None:
        write_json(folder / "network.json", self.sizes | {"shape": asdict(self.shape)})
        save_file(self.state_dict(), folder / "network.safetensors")

    @classmethod
    def load(cls, folder: Path) -> "Transformer":
        """Return a saved network on the device, in the precision that it computes in."""
        sizes = read_json(folder / "network.json")
        network = cls(**sizes | {"shape": Shape(**sizes["shape"])})
        network.load_state_dict(load_file(folder / "network.safetensors"))
        return network.to(compute.device(), compute.precision())


class _Layer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.attend = nn.Linear(width, 3 * width, bias=False)
        self.gather = nn.Linear(width, width, bias=False)
        self.widen = nn.Linear(width, 4 * width, bias=False)
        self.narrow = nn.Linear(4 * width, width, bias=False)
        self.attention_mix = nn.Parameter(torch.linspace(0, 1, width))
        self.widening_mix = nn.Parameter(torch.linspace(0, 1, width))
        nn.init.zeros_(self.gather.weight)
        nn.init.zeros_(self.narrow.weight)

    def forward(self, x: Tensor, bias: Tensor, previous: Change, drop: Change) -> Tensor:
        def mixed(x: Tensor, share: Tensor) -> Tensor:
            return _normalized(torch.addcmul(x, previous(x), share))

        length, heads = bias.shape[1], x.shape[1] // HEAD
        parts = self.attend(mixed(x, self.attention_mix)).view(-1, length, 3, heads, HEAD)
        query, key, value = parts.permute(2, 0, 3, 1, 4).reshape(3, -1, length, HEAD)
        # On a CPU, the gradient of PyTorch's own attention takes four times as long as this one's.
        found = torch.baddbmm(bias, query, key.mT, alpha=HEAD**-0.5).softmax(dim=2) @ value
        x = x + drop(self.gather(found.view(-1, heads, length, HEAD).transpose(1, 2).reshape(x.shape)))
        wide = self.widen(mixed(x, self.widening_mix)).relu_()
        return x + drop(self.narrow(wide * wide))


def _normalized(x: Tensor) -> Tensor:
    return functional.layer_norm(x, x.shape[1:])

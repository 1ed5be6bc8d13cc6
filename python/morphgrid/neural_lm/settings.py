"""The settings of a Transformer's shape and training."""

from dataclasses import dataclass

HEAD = 64
"""The size of an attention head."""


@dataclass(frozen=True)
class Shape:
    width: int = 192
    layers: int = 3


@dataclass(frozen=True)
class Schedule:
    epochs: float = 2
    tokens: int | None = None
    """A budget that takes the place of `epochs`."""
    batch_tokens: int = 4096
    learning_rate: float = 0.02
    dropout: float = 0.1
    seed: int = 0

"""The settings of a network's shape and training."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Shape:
    width: int = 384
    blocks: int = 4


@dataclass(frozen=True)
class Schedule:
    epochs: int = 3
    learning_rate: float = 0.002
    batch_seconds: float = 40
    """The amount of speech in one update."""
    dropout: float = 0.1
    input_dropout: float = 0.15
    """The share of input dimensions that each piece of speech is trained without."""
    time_masking: float = 0.1
    """The share of time that is hidden from the network, in short spans."""
    distortion: float = 0
    """How strongly each piece's features are mixed, shifted and made noisy. It is not for an encoder's."""
    optimizer: str = "adamw"
    """With "muon", AdamW trains all but the blocks' matrices."""
    weight_decay: float = 0.05
    seed: int = 0

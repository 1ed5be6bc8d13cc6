"""What a hybrid model learns: the senones of a GMM's alignments."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from morphgrid.neural.frames import STEP_SECONDS, Item
from morphgrid.neural.training import Piece


class SenoneObjective:
    """Cross-entropy against each frame's senone."""

    rate = 2
    piece_frames: int | None = 61

    def __init__(
        self, alignments: Mapping[str, NDArray[np.int32]], senones: int, frame_seconds: float = 0.01
    ) -> None:
        self.classes, self._alignments = senones, alignments
        self._stretch = STEP_SECONDS / self.rate / frame_seconds

    def usable(self, item: Item) -> bool:
        return item.name in self._alignments

    def labels(self, piece: Piece) -> NDArray[np.int32]:
        """Return the senone of each output frame. A faster copy runs through the alignment faster."""
        alignment = self._alignments[piece.item.name]
        times = np.arange(piece.start * self.rate, piece.end * self.rate) * piece.item.speed * self._stretch
        return alignment.take(np.rint(times).astype(int), mode="clip")

    def loss(self, logits: Sequence[torch.Tensor], pieces: Sequence[Piece]) -> torch.Tensor:
        labels = torch.from_numpy(np.concatenate([self.labels(piece) for piece in pieces]))
        scores = torch.cat(list(logits)).float()
        return functional.cross_entropy(scores, labels.to(scores.device).long(), reduction="sum")

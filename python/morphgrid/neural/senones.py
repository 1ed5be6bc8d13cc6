"""What a hybrid model learns: the senones of a GMM's alignments."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from morphgrid import kaldi
from morphgrid.neural.frames import STEP_SECONDS, Item
from morphgrid.neural.training import Piece


class StoredAlignments(Mapping[str, NDArray[np.int32]]):
    """The senone of each frame that a GMM aligned, kept in a file in `scratch` to save memory."""

    def __init__(self, gmm: Path, scratch: Path) -> None:
        facts = kaldi.run("tree-info", gmm / "tree").split()
        self.counts = np.zeros(int(facts[facts.index(b"num-pdfs") + 1]), np.int64)
        self._path, self._places = scratch / "senones.i32", dict[str, tuple[int, int]]()
        with self._path.open("wb") as file:
            for shard in sorted(gmm.glob("ali.*")):
                for line in kaldi.run(
                    "ali-to-pdf", gmm / "final.mdl", f"ark:{shard}", "ark,t:-"
                ).splitlines():
                    name, *fields = line.split()
                    senones = np.array(fields, np.int32)
                    self.counts += np.bincount(senones, minlength=len(self.counts))
                    self._places[name.decode()] = file.tell(), len(senones)
                    file.write(senones.data)

    def __getitem__(self, name: str) -> NDArray[np.int32]:
        offset, length = self._places[name]
        return np.fromfile(self._path, np.int32, length, offset=offset)

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._path.unlink()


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

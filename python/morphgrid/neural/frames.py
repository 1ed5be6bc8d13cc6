"""A set's input frames on disk. They are read piece by piece and never mapped, so memory does not grow."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from morphgrid.errors import MorphgridError
from morphgrid.files import read_json, write_json

STEP_SECONDS = 0.02
"""The frame step of every kind of input."""
_TYPE = np.dtype("<f2")


class Item(NamedTuple):
    """An utterance, or a perturbed copy of it that is `speed` times as fast."""

    name: str
    length: int
    speed: float
    path: Path
    first_row: int


def write_frames(folder: Path, utterances: Iterable[tuple[str, float, NDArray[Any]]]) -> None:
    """Write each utterance's name, speed and frames."""
    folder.mkdir(parents=True, exist_ok=True)
    index, dimension = [], 0
    with (folder / "frames.f16").open("wb") as file:
        for name, speed, frames in utterances:
            if not np.isfinite(stored := np.ascontiguousarray(frames, _TYPE)).all():
                raise MorphgridError(f"The input frames of {name} are not all finite 16-bit numbers.")
            file.write(stored.data)
            index.append([name, len(frames), speed])
            dimension = frames.shape[1]
    write_json(folder / "frames.json", {"dimension": dimension, "utterances": index})


def shard_folders(folder: Path) -> list[Path]:
    """Return the folders split/1, split/2, ... of a set, or its own folder if it has none."""
    return sorted(folder.glob("split/*"), key=lambda path: int(path.name)) or [folder]


class Frames:
    """The frames in one or more folders that `write_frames` filled, whole or shard by shard."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self.items: list[Item] = []
        self.dimension = 0
        for folder in (shard for whole in folders for shard in shard_folders(whole)):
            index, row, path = read_json(folder / "frames.json"), 0, folder / "frames.f16"
            self.dimension = index["dimension"] or self.dimension
            for name, length, speed in index["utterances"]:
                self.items.append(Item(name, length, speed, path, row))
                row += length

    def read(self, item: Item, start: int = 0, end: int | None = None) -> NDArray[np.float16]:
        """Return an item's frames from `start` to `end`."""
        rows = (item.length if end is None else end) - start
        offset = (item.first_row + start) * self.dimension * _TYPE.itemsize
        return np.fromfile(item.path, _TYPE, rows * self.dimension, offset=offset).reshape(rows, -1)

    def __iter__(self) -> Iterator[tuple[str, NDArray[np.float16]]]:
        return ((item.name, self.read(item)) for item in self.items)

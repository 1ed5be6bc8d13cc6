"""The encoder's outputs for a set, on disk. They are read one window at a time."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from morphgrid.files import read_json, write_json
from morphgrid.grouping import grouped
from morphgrid.neural.frames import Frames, write_frames

_SECONDS = "seconds.json"


class Window(NamedTuple):
    rows: NDArray[np.float16]
    """A row for each 20 ms of the audio and of its padding."""
    seconds: float
    """The length of the audio without padding."""


def write_windows(folder: Path, utterances: Iterable[tuple[str, Sequence[Window]]]) -> None:
    """Write each utterance's name and windows."""
    seconds: dict[str, list[float]] = {}

    def items() -> Iterator[tuple[str, float, NDArray[np.float16]]]:
        for name, windows in utterances:
            seconds[name] = [window.seconds for window in windows]
            yield from ((name, 1.0, window.rows) for window in windows)

    write_frames(folder, items())
    write_json(folder / _SECONDS, seconds)


class Windows:
    """Reads the windows that `write_windows` wrote."""

    def __init__(self, folder: Path) -> None:
        self._frames, self._seconds = Frames([folder]), read_json(folder / _SECONDS)
        self._items = grouped(self._frames.items, lambda item: item.name)
        self.names = list(self._items)

    def of(self, name: str) -> Iterator[Window]:
        """Yield the windows of an utterance."""
        return map(Window, map(self._frames.read, self._items[name]), self._seconds[name])

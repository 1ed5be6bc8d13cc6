"""Temporary storage for the arrays of a large text, in memory at first and then on disk."""

import os
from collections.abc import Hashable
from pathlib import Path
from tempfile import TemporaryFile
from threading import Lock
from typing import IO, Any, Self

import numpy as np
from numpy.typing import NDArray

_BYTES_IN_MEMORY = 1 << 28


class Shelf:
    """Stores flat arrays by name. Beyond 256 MB, they go to an unnamed temporary file in `folder`."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder, self._room, self._lock = folder, _BYTES_IN_MEMORY, Lock()
        self._file: IO[bytes] | None = None
        self._held: dict[Hashable, NDArray[Any]] = {}
        self._written: dict[Hashable, tuple[int, int, np.dtype[Any]]] = {}

    def __setitem__(self, name: Hashable, array: NDArray[Any]) -> None:
        with self._lock:
            if array.nbytes <= self._room:
                self._held[name] = array
                self._room -= array.nbytes
                return
            self._file = self._file or TemporaryFile(dir=self._folder)  # noqa: SIM115
            self._written[name] = (self._file.tell(), len(array), array.dtype)
            self._file.write(np.ascontiguousarray(array).data)
            self._file.flush()

    def __getitem__(self, name: Hashable) -> NDArray[Any]:
        if name in self._held:
            return self._held[name]
        assert self._file
        position, size, dtype = self._written[name]
        array = np.empty(size, dtype)
        # Reading by position lets threads and forked processes share the file.
        rest = array.view(np.uint8)
        while len(rest):
            rest = rest[os.preadv(self._file.fileno(), [rest.data], position + array.nbytes - len(rest)) :]
        return array

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._held.clear()
        if self._file:
            self._file.close()

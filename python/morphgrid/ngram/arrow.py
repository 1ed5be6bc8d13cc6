"""Passing arrays to Arrow and back by their buffers.

Arrow's own conversions import pandas, which takes as long as all the rest of a command on a short text.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from morphgrid.arrays import Ints, offsets


def strings(texts: Iterable[str]) -> pa.Array:
    encoded = list(map(str.encode, texts))
    return _cut(b"".join(encoded), offsets(np.fromiter(map(len, encoded), np.int32, len(encoded))))


def lines(text: bytes) -> pa.Array:
    """Return the lines of valid UTF-8, each with its line break. The last has none, and may be empty."""
    breaks = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n"))
    return _cut(text, np.concatenate([[0], breaks + 1, [len(text)]]))


def _cut(text: bytes, bounds: Ints) -> pa.Array:
    buffers = [None, pa.py_buffer(bounds.astype(np.int32)), pa.py_buffer(text)]
    return pa.Array.from_buffers(pa.string(), len(bounds) - 1, buffers)


def from_numpy(values: Ints) -> pa.Array:
    """Return the values of all rows, end to end."""
    buffers = [None, pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), values.size, buffers)


def to_numpy(numbers: pa.Array) -> NDArray[Any]:
    """Return a read-only view of numbers, none of which is null."""
    return np.from_dlpack(numbers)

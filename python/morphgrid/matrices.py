"""Kaldi's binary matrices of 32-bit floats, alone or in an archive.

Use `copy-feats` to convert compressed, double and text matrices first. We do not use kaldi-native-io,
because it reports neither a truncated archive nor a full disk.
"""

import math
import struct
from collections.abc import Iterator
from typing import IO

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
_BINARY = b"\0B"
_DIMENSIONS = {b"FV ": 1, b"FM ": 2}
_INTEGER = struct.Struct("<bi")


def write_matrix(stream: IO[bytes], matrix: NDArray[np.floating], key: str | None = None) -> None:
    """Write a matrix as 32-bit floats: with a key as one entry of an archive, without one as a whole file."""
    stream.write((b"" if key is None else f"{key} ".encode()) + _BINARY)
    write_array(stream, matrix)


def write_array(stream: IO[bytes], array: NDArray[np.floating]) -> None:
    """Write a vector or a matrix as a part of a binary file."""
    shape = array.shape if array.size else (0,) * array.ndim  # Kaldi refuses 0 rows of several columns.
    stream.write(b"FV " if array.ndim == 1 else b"FM ")
    stream.write(b"".join(map(integer_bytes, shape)))
    stream.write(np.ascontiguousarray(array, "<f4").ravel().data)


def read_matrices(stream: IO[bytes]) -> Iterator[tuple[str, Matrix]]:
    """Yield the key and the read-only matrix of each entry of an archive. Damage raises ValueError."""
    return ((key, read_array(stream)) for key in _keys(stream))


def read_alignments(stream: IO[bytes]) -> Iterator[tuple[str, NDArray[np.int32]]]:
    """Yield the key and the numbers of each entry of an archive of integer vectors."""
    for key in _keys(stream):
        size = read_integer(stream)
        yield key, np.frombuffer(stream.read(_INTEGER.size * size), "i1,<i4", size)["f1"]


def _keys(stream: IO[bytes]) -> Iterator[str]:
    while key := read_token(stream):
        if stream.read(2) != _BINARY:
            raise ValueError("expected a binary Kaldi archive")
        yield key.decode()


def read_token(stream: IO[bytes]) -> bytes:
    """Read up to the next space. The result is empty at the end of the stream."""
    return b"".join(iter(lambda: stream.read(1).strip(b" "), b""))


def integer_bytes(value: int) -> bytes:
    """Return a 32-bit integer as `read_integer` reads it."""
    return _INTEGER.pack(4, value)


def read_integer(stream: IO[bytes]) -> int:
    """Read a 32-bit integer, which Kaldi writes after a byte with its size."""
    if len(data := stream.read(_INTEGER.size)) < _INTEGER.size:
        raise ValueError("the file is cut short")
    return int.from_bytes(data[1:], "little", signed=True)


def read_array(stream: IO[bytes]) -> Matrix:
    """Read a vector or a matrix from the stream's current position."""
    if (kind := stream.read(3)) not in _DIMENSIONS:
        raise ValueError(f"expected uncompressed 32-bit floats, and found {kind.strip()!r}")
    shape = [read_integer(stream) for _ in range(_DIMENSIONS[kind])]
    return np.frombuffer(stream.read(4 * math.prod(shape)), "<f4").reshape(shape)

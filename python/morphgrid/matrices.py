"""Kaldi's binary matrices of 32-bit floats, alone or in an archive.

Compressed, double and text matrices become these through `copy-feats`. We do not use kaldi-native-io,
because it reports neither an archive that is cut short nor a full disk.
"""

import math
import struct
from collections.abc import Iterator
from typing import IO

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
_BINARY = b"\0B"
_DIMENSIONS = {b"FV": 1, b"FM": 2}


def write_matrix(stream: IO[bytes], matrix: NDArray[np.floating], key: str | None = None) -> None:
    """Write a matrix as 32-bit floats: with a key as one entry of an archive, without one as a whole file."""
    rows, columns = matrix.shape if matrix.size else (0, 0)  # Kaldi refuses 0 rows of several columns.
    name = b"" if key is None else f"{key} ".encode()
    stream.write(name + _BINARY + b"FM " + struct.pack("<bibi", 4, rows, 4, columns))
    stream.write(np.ascontiguousarray(matrix, "<f4").ravel().data)


def read_matrices(stream: IO[bytes]) -> Iterator[tuple[str, Matrix]]:
    """Yield the key and the read-only matrix of each entry of an archive. Damage raises ValueError."""
    while key := read_token(stream):
        if stream.read(2) != _BINARY:
            raise ValueError("expected a binary Kaldi archive")
        yield key.decode(), read_array(stream)


def read_token(stream: IO[bytes]) -> bytes:
    """Read up to the next space. The result is empty at the end of the stream."""
    return b"".join(iter(lambda: stream.read(1).strip(b" "), b""))


def read_integer(stream: IO[bytes]) -> int:
    """Read a 32-bit integer, which Kaldi writes after a byte with its size."""
    return int(np.frombuffer(stream.read(5), "<i4", 1, offset=1)[0])


def read_array(stream: IO[bytes]) -> Matrix:
    """Read the vector or matrix that begins here."""
    if (kind := read_token(stream)) not in _DIMENSIONS:
        raise ValueError(f"expected uncompressed 32-bit floats, and found {kind[:8]!r}")
    shape = [read_integer(stream) for _ in range(_DIMENSIONS[kind])]
    return np.frombuffer(stream.read(4 * math.prod(shape)), "<f4").reshape(shape)

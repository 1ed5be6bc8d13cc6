"""The Gaussian mixtures of a Kaldi model, and their statistics, in Kaldi's binary files."""

import struct
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path

import numpy as np

from morphgrid.arrays import Floats, Ints
from morphgrid.matrices import Matrix, integer_bytes, read_array, read_integer, write_array

_ALL_PARAMETERS = 15


def terms(features: Matrix) -> Matrix:
    """Return 1, x and x^2 for each frame x. A Gaussian's log-likelihood is linear in them."""
    dimension = features.shape[1]
    result = np.empty((len(features), 1 + 2 * dimension), np.float32)
    result[:, 0], result[:, 1 : 1 + dimension] = 1, features
    np.square(features, out=result[:, 1 + dimension :])
    return result


def read_mixtures(model: Path) -> Iterator[Matrix]:
    """Yield each senone's Gaussians, as rows of the factors of their `terms`.

    log N(x) = gconst + (mean / variance) . x - (1 / 2 variance) . x^2
    """
    data = model.read_bytes()
    stream = BytesIO(data)

    def after(name: bytes) -> BytesIO:
        stream.seek(data.index(name, stream.tell()) + len(name))
        return stream

    names = b"<GCONSTS> ", b"<WEIGHTS> ", b"<MEANS_INVVARS> ", b"<INV_VARS> "
    for _ in range(read_integer(after(b"<NUMPDFS> "))):
        gconsts, _, means, precisions = (read_array(after(name)) for name in names)
        yield np.concatenate([gconsts[:, None], means, precisions / -2], axis=1)


def statistics_file(transitions: Ints, senones: Iterable[Floats], log_likelihood: float) -> bytes:
    """Return what gmm-acc-stats-ali would write, given each Gaussian's weighted sum of `terms`."""
    sums, stream = list(senones), BytesIO()
    stream.write(b"\0B")
    write_array(stream, transitions.astype(np.float32))
    stream.write(b"<NUMPDFS> " + integer_bytes(len(sums)))
    for senone in sums:
        size, dimension = len(senone), senone.shape[1] // 2
        stream.write(b"<GMMACCS> <VECSIZE> " + integer_bytes(dimension))
        stream.write(b"<NUMCOMPONENTS> " + integer_bytes(size))
        stream.write(b"<FLAGS> " + struct.pack("<bH", -2, _ALL_PARAMETERS))
        parts = senone[:, 0], senone[:, 1 : 1 + dimension], senone[:, 1 + dimension :]
        for name, part in zip((b"<OCCUPANCY> ", b"<MEANACCS> ", b"<DIAGVARACCS> "), parts, strict=True):
            stream.write(name)
            write_array(stream, part)
        stream.write(b"</GMMACCS> ")
    stream.write(b"<total_like> " + struct.pack("<bd", 8, log_likelihood))
    stream.write(b"<total_frames> " + struct.pack("<bd", 8, transitions.sum()))
    return stream.getvalue()

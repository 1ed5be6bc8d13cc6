"""Sorting more hashes than fit in memory."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
from numpy.typing import NDArray

from morphgrid.ngram import stored

Keys = NDArray[np.uint64]
SCATTER = np.uint64(0x9E3779B97F4A7C15)
"""A hash multiplier that spreads small numbers over the high bits. It is odd, so no two products collide."""


def merged(runs: Iterable[Keys], most: int, scratch: Path | None) -> Iterator[Keys]:
    """Merge sorted runs of at most `most` keys in all, through a file in `scratch`, and yield them in parts.

    The keys' high bits must be evenly spread, since they choose the part.
    """
    bits = min((most // (4 * stored.BLOCK)).bit_length(), 12)
    if not bits:
        yield np.sort(np.concatenate([np.zeros(0, np.uint64), *runs]))
        return
    firsts = np.arange(1 << bits, dtype=np.uint64) << np.uint64(64 - bits)
    with TemporaryFile(dir=scratch) as file:
        edges = []
        for run in runs:
            edges.append(file.tell() + 8 * np.append(np.searchsorted(run, firsts), len(run)))
            file.write(run.data)
        file.flush()
        for part in range(len(firsts)):
            places = [(int(run_edges[part]), int(run_edges[part + 1])) for run_edges in edges]
            pieces = (os.pread(file.fileno(), end - start, start) for start, end in places)
            yield np.sort(np.frombuffer(b"".join(pieces), np.uint64))

"""Every senone's log-likelihood for every frame, as gmm-compute-likes gives it.

    ... features ... | python -m morphgrid.acoustics.likelihoods final.mdl | latgen-faster-mapped ...

Kaldi evaluates one frame and one mixture at a time, which is most of the cost of decoding. As matrix
products over whole utterances, the same sums take a small part of that time.
"""

import struct
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
_FRAMES = 256
_GAUSSIANS = 768
"""A block of so many frames and Gaussians stays in the processor's cache."""


class Mixtures:
    """log N(x) = gconst + (mean / variance) . x - (1 / 2 variance) . x^2, a row per Gaussian."""

    def __init__(self, model: Path) -> None:
        by_size = defaultdict[int, list[tuple[int, Matrix]]](list)
        with model.open("rb") as stream:
            stream.seek(model.read_bytes().index(b"<NUMPDFS> "))
            _after(stream, b"<NUMPDFS>")
            self.senones = _integer(stream)
            for senone in range(self.senones):
                gconsts, _, means, precisions = (
                    _array(_after(stream, name))
                    for name in (b"<GCONSTS>", b"<WEIGHTS>", b"<MEANS_INVVARS>", b"<INV_VARS>")
                )
                by_size[len(gconsts)].append((senone, np.column_stack([gconsts, means, -precisions / 2])))
        self._blocks = []
        for size, mixtures in sorted(by_size.items()):
            step = max(1, _GAUSSIANS // size)
            for start in range(0, len(mixtures), step):
                senones, rows = zip(*mixtures[start : start + step], strict=True)
                self._blocks.append((list(senones), np.stack(rows, axis=1).reshape(size * len(rows), -1)))

    def log_likelihoods(self, features: Matrix) -> Matrix:
        result = np.empty((len(features), self.senones), np.float32)
        for start in range(0, len(features), _FRAMES):
            frames = features[start : start + _FRAMES].T
            terms = np.vstack([np.ones_like(frames[:1]), frames, frames**2])
            block = np.empty((self.senones, terms.shape[1]), np.float32)
            for senones, rows in self._blocks:
                scores = (rows @ terms).reshape(-1, len(senones), terms.shape[1])
                top = scores.max(axis=0)
                scores -= top
                # Far smaller terms add nothing, and their subnormal exponentials are very slow.
                np.maximum(scores, -40, out=scores)
                block[senones] = top + np.log(np.exp(scores, out=scores).sum(axis=0))
            result[start : start + _FRAMES] = block.T
        return result


def read_matrices(stream: BinaryIO) -> Iterator[tuple[bytes, Matrix]]:
    """A binary Kaldi archive of float matrices."""
    while key := _token(stream):
        if stream.read(2) != b"\0B":
            raise ValueError("expected a binary Kaldi archive")
        yield key, _array(stream)


def _token(stream: BinaryIO) -> bytes:
    return b"".join(iter(lambda: stream.read(1).strip(b" "), b""))


def _after(stream: BinaryIO, name: bytes) -> BinaryIO:
    while (token := _token(stream)) != name:
        if not token:
            raise ValueError(f"the model has no {name.decode()}")
    return stream


def _integer(stream: BinaryIO) -> int:
    return int(struct.unpack("<xi", stream.read(5))[0])


def _array(stream: BinaryIO) -> Matrix:
    shape = [_integer(stream) for _ in range({b"FV": 1, b"FM": 2}[_token(stream)])]
    return np.frombuffer(stream.read(4 * int(np.prod(shape))), "<f4").reshape(shape)


def main() -> None:
    mixtures = Mixtures(Path(sys.argv[1]))
    # Under PYTHONUNBUFFERED, sys.stdout would drop the rest of a write that a suspension cut short.
    with open(sys.stdout.fileno(), "wb", closefd=False) as out:
        for key, features in read_matrices(sys.stdin.buffer):
            scores = mixtures.log_likelihoods(features)
            out.write(key + b" \0BFM " + struct.pack("<bibi", 4, len(scores), 4, mixtures.senones))
            out.write(scores.data)


if __name__ == "__main__":
    main()

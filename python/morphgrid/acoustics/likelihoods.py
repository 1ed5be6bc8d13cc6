"""Every senone's log-likelihood for every frame, as gmm-compute-likes gives it.

    ... features ... | python -m morphgrid.acoustics.likelihoods final.mdl | latgen-faster-mapped ...

Kaldi evaluates one frame and one mixture at a time, which is most of the cost of decoding. As matrix
products over whole utterances, the same sums take a small part of that time.
"""

import sys
from collections import defaultdict
from pathlib import Path
from typing import BinaryIO

import numpy as np

from morphgrid.matrices import Matrix, read_array, read_integer, read_matrices, read_token, write_matrix

_FRAMES = 256
_GAUSSIANS = 768
"""A block of so many frames and Gaussians stays in the processor's cache."""


class Mixtures:
    """The Gaussian mixtures of a Kaldi model, stacked as matrices with a row per Gaussian.

    log N(x) = gconst + (mean / variance) . x - (1 / 2 variance) . x^2
    """

    def __init__(self, model: Path) -> None:
        by_size = defaultdict[int, list[tuple[int, Matrix]]](list)
        with model.open("rb") as stream:
            stream.seek(model.read_bytes().index(b"<NUMPDFS> "))
            _after(stream, b"<NUMPDFS>")
            self.senones = read_integer(stream)
            for senone in range(self.senones):
                gconsts, _, means, precisions = (
                    read_array(_after(stream, name))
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
        """Return a row for each frame and a column for each senone."""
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


def _after(stream: BinaryIO, name: bytes) -> BinaryIO:
    while (token := read_token(stream)) != name:
        if not token:
            raise ValueError(f"the model has no {name.decode()}")
    return stream


def main() -> None:
    mixtures = Mixtures(Path(sys.argv[1]))
    # Under PYTHONUNBUFFERED, sys.stdout would drop the rest of a write that a suspension cut short.
    with open(sys.stdout.fileno(), "wb", closefd=False) as out:
        for key, features in read_matrices(sys.stdin.buffer):
            write_matrix(out, mixtures.log_likelihoods(features), key)


if __name__ == "__main__":
    main()

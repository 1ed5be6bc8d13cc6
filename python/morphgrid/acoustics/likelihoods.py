"""Every senone's log-likelihood for every frame, as gmm-compute-likes gives it.

    ... features ... | python -m morphgrid.acoustics.likelihoods final.mdl | latgen-faster-mapped ...

Kaldi evaluates one frame and one mixture at a time, which is most of the cost of decoding. As matrix
products over whole utterances, the same sums take a small part of that time.
"""

import sys
from pathlib import Path

import numpy as np

from morphgrid.acoustics.gmms import read_mixtures, terms
from morphgrid.grouping import grouped
from morphgrid.matrices import Matrix, read_matrices, write_matrix

_FRAMES = 256
_GAUSSIANS = 768
"""A block with this many frames and Gaussians fits in the processor's cache."""


class Mixtures:
    """The Gaussian mixtures of a Kaldi model, stacked as matrices with a row per Gaussian."""

    def __init__(self, model: Path) -> None:
        every = list(enumerate(read_mixtures(model)))
        self.senones, by_size = len(every), grouped(every, lambda mixture: len(mixture[1]))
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
            frames = terms(features[start : start + _FRAMES]).T
            block = np.empty((self.senones, frames.shape[1]), np.float32)
            for senones, rows in self._blocks:
                scores = (rows @ frames).reshape(-1, len(senones), frames.shape[1])
                top = scores.max(axis=0)
                scores -= top
                # Far smaller terms add nothing, and their subnormal exponentials are very slow.
                np.maximum(scores, -40, out=scores)
                block[senones] = top + np.log(np.exp(scores, out=scores).sum(axis=0))
            result[start : start + _FRAMES] = block.T
        return result


def main() -> None:
    mixtures = Mixtures(Path(sys.argv[1]))
    # Under PYTHONUNBUFFERED, sys.stdout would drop the rest of a write that a suspension cut short.
    with open(sys.stdout.fileno(), "wb", closefd=False) as out:
        for key, features in read_matrices(sys.stdin.buffer):
            write_matrix(out, mixtures.log_likelihoods(features), key)


if __name__ == "__main__":
    main()

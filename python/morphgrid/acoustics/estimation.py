"""Several passes of re-estimating a GMM on fixed alignments, as gmm-acc-stats-ali and gmm-est do them.

    python -m morphgrid.acoustics.estimation WORK SHARDS CORES SEED GAUSSIANS...

WORK holds `model`, `feats.N` and `ali.N`, and each number of Gaussians makes one pass. Kaldi accumulates one
frame at a time. Here the frames are sorted by senone once, and a senone's statistics are two matrix products.

Nothing in Kaldi's training is random, but it magnifies any small difference. A seed other than 0 supplies
one, by moving each mean a little in the first of the passes.
"""

import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path

import numpy as np

from morphgrid import kaldi
from morphgrid.acoustics.gmms import read_mixtures, statistics_file, terms
from morphgrid.arrays import Floats, Ints, group_offsets, offsets, stable_sort
from morphgrid.errors import MorphgridError
from morphgrid.matrices import Matrix, read_alignments, read_matrices

_BATCH = 1 << 19
"""The number of frames that are sorted at once."""
_BLOCK = 1 << 11
"""The number of frames that are summed in single precision."""
_FRAMES_PER_THREAD = 1 << 20
"""With fewer frames per thread, the matrix products are so short that threads only wait for each other."""
_NUDGE = 0.01
"""How far a seed moves a mean, in standard deviations of its Gaussian."""


class SortedFrames:
    """The aligned frames of all shards, in a file in the order of their senones."""

    def __init__(self, work: Path, shards: int) -> None:
        self._work, self._shards, self.path = work, range(1, shards + 1), work / "sorted"
        self._senones = _senones_of_transitions(work / "model")
        self.transitions = np.zeros(len(self._senones), np.int64)
        """How often each transition was taken."""
        for shard in self._shards:
            taken = np.concatenate([np.empty(0, np.int32), *self._alignments(shard).values()])
            self.transitions += np.bincount(taken, minlength=len(self._senones))
        if not self.transitions.any():
            raise MorphgridError("no training utterance can be aligned. Is the text that of the audio?")
        self._bounds = offsets(np.bincount(self._senones, self.transitions).astype(np.int64))
        places = self._bounds[:-1].copy()
        with self.path.open("wb") as file:
            for senones, batch in self._batches():
                bounds, frames = group_offsets(senones, len(places)), batch[stable_sort(senones)[1]]
                for senone, place in enumerate(places.tolist()):
                    file.seek(place * frames.strides[0])
                    file.write(frames[bounds[senone] : bounds[senone + 1]].ravel().data)
                places += np.diff(bounds)

    def statistics(self, first: int, mixtures: Sequence[Matrix]) -> list[tuple[Floats, float]]:
        """Return the sums of terms and the log-likelihood of the senones from `first` on."""
        results: list[tuple[Floats, float]] = []
        with self.path.open("rb") as file:
            dimension = mixtures[0].shape[1] // 2
            file.seek(int(self._bounds[first]) * 4 * dimension)
            for gaussians, size in zip(mixtures, np.diff(self._bounds[first:]).tolist(), strict=False):
                sums, log_likelihood = np.zeros(gaussians.shape), 0.0
                for done in range(0, size, _BLOCK):
                    frames = np.frombuffer(file.read(min(_BLOCK, size - done) * 4 * dimension), np.float32)
                    block = terms(frames.reshape(-1, dimension))
                    posteriors = gaussians @ block.T
                    top = posteriors.max(axis=0)
                    posteriors -= top
                    # Far smaller posteriors add nothing, and their subnormal exponentials are very slow.
                    totals = np.exp(np.maximum(posteriors, -40, out=posteriors), out=posteriors).sum(axis=0)
                    posteriors /= totals
                    sums += posteriors @ block
                    log_likelihood += float((top + np.log(totals)).sum())
                results.append((sums, log_likelihood))
        return results

    def _alignments(self, shard: int) -> dict[str, Ints]:
        return dict(read_alignments(BytesIO((self._work / f"ali.{shard}").read_bytes())))

    def _batches(self) -> Iterator[tuple[Ints, Matrix]]:
        labels, frames, size = list[Ints](), list[Matrix](), 0
        for shard in self._shards:
            alignments = self._alignments(shard)
            with (self._work / f"feats.{shard}").open("rb") as stream:
                for name, features in read_matrices(stream):
                    if (alignment := alignments.pop(name, None)) is None:
                        continue
                    if len(alignment) != len(features):
                        raise MorphgridError(f"the alignment of {name} was made with other features.")
                    if size >= _BATCH:
                        yield self._senones[np.concatenate(labels)], np.concatenate(frames)
                        labels, frames, size = [], [], 0
                    labels.append(alignment)
                    frames.append(features)
                    size += len(features)
            if alignments:
                raise MorphgridError(f"{next(iter(alignments))} has an alignment but no features.")
        yield self._senones[np.concatenate(labels)], np.concatenate(frames)


def _senones_of_transitions(model: Path) -> Ints:
    """Return each transition-id's senone. The id 0 is unused."""
    info = dict(line.rsplit(maxsplit=1) for line in kaldi.run("am-info", model).splitlines())
    every = " ".join(map(str, range(1, int(info[b"number of transition-ids"]) + 1)))
    # All ids go in as one alignment. Its name, 0, comes back first and fills the unused place.
    senones = kaldi.run("ali-to-pdf", model, "ark:-", "ark,t:-", stdin=f"0 {every}\n".encode())
    return np.array(senones.split(), np.int32)


def nudged(sums: Floats, generator: np.random.Generator) -> Floats:
    """Return a senone's sums of terms with each Gaussian's mean moved at random, and its variance kept."""
    counts, (first, second) = sums[:, :1], np.hsplit(sums[:, 1:], 2)
    means, squares = (moment / np.maximum(counts, 1e-10) for moment in (first, second))
    shift = _NUDGE * np.sqrt(np.maximum(squares - means**2, 0)) * generator.standard_normal(means.shape)
    return np.hstack([counts, first + counts * shift, second + (2 * first + counts * shift) * shift])


def accumulate(frames: SortedFrames, model: Path, cores: int, seed: int = 0) -> bytes:
    """Return the statistics of one pass, in Kaldi's format.

    Each senone is summed by one thread, so the result does not depend on `cores`.
    """
    mixtures = list(read_mixtures(model))
    threads = min(cores, 1 + int(frames.transitions.sum()) // _FRAMES_PER_THREAD)
    step = len(mixtures) if threads == 1 else 8
    with ThreadPoolExecutor(threads) as pool:
        parts = pool.map(
            lambda at: frames.statistics(at, mixtures[at : at + step]), range(0, len(mixtures), step)
        )
        sums, log_likelihoods = zip(*(result for part in parts for result in part), strict=True)
    if seed:
        generator = np.random.default_rng([seed, sum(map(len, mixtures))])
        sums = tuple(nudged(senone_sums, generator) for senone_sums in sums)
    return statistics_file(frames.transitions, sums, sum(log_likelihoods))


def main() -> None:
    work, (shards, cores, seed, *sizes) = Path(sys.argv[1]), map(int, sys.argv[2:])
    try:
        frames, model = SortedFrames(work, shards), work / "model"
        for done, size in enumerate(sizes):
            statistics = accumulate(frames, model, cores, 0 if done else seed)
            kaldi.run(
                "gmm-est", f"--mix-up={size}", "--power=0.25", model, "-", work / "next", stdin=statistics
            )
            (work / "next").replace(model)
    except MorphgridError as error:
        sys.exit(f"ERROR: {error}")
    frames.path.unlink()


if __name__ == "__main__":
    main()

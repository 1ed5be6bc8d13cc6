"""A hybrid model's frame scores, which Kaldi searches in place of a GMM's likelihoods.

An exported model runs: python -m morphgrid.neural.senone_scores EXPORT-DIR DATA-DIR OUT-DIR
"""

import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from morphgrid import kaldi
from morphgrid.acoustics.alignment import Alignment, align_texts
from morphgrid.files import write_table
from morphgrid.languages.base import Pronunciation
from morphgrid.matrices import Matrix, write_matrix
from morphgrid.neural.compute import Cores, all_cores
from morphgrid.neural.frames import Frames, shard_folders
from morphgrid.neural.input_kinds import Input
from morphgrid.neural.network import Network, log_posteriors
from morphgrid.units.phone_set import PhoneSet

_OFFSETS = "offsets.npy"
_ALIGNED_AT_ONCE = 30_000
"""The number of input frames that are aligned at once. A whole training set's scores could fill the disk."""


def write_offsets(model: Path, counts: NDArray[np.int64], prior_scale: float) -> None:
    """Store the offsets that turn log posteriors into scores: p(x | s) is proportional to p(s | x) / p(s)."""
    priors = (counts + 1) / (counts + 1).sum()
    np.save(model / _OFFSETS, (-prior_scale * np.log(priors)).astype(np.float32))


def write_scores(model: Path, frames: Path, out: Path, cores: Cores) -> None:
    """Write split/<n>/scores.ark for each shard of a set's frames, at two bytes a score."""
    score = _scorer(model, cores)
    for shard in shard_folders(frames):
        _write(plain := out / "split" / shard.name / "plain.ark", score(Frames([shard])))
        options = "--compress=true", "--compression-method=3"
        kaldi.run("copy-feats", *options, f"ark:{plain}", f"ark:{plain.with_name('scores.ark')}")
        plain.unlink()


def align(
    model: Path,
    frames: Path,
    texts: Mapping[str, Sequence[str]],
    lexicon: Mapping[str, Sequence[Pronunciation]],
    phones: PhoneSet,
    sample_rate: int,
    scratch: Path,
) -> dict[str, Alignment]:
    """Return the alignment of each text that can be aligned by the network's scores."""
    score, batch, found = _scorer(model, all_cores), Frames([frames]), dict[str, Alignment]()
    rate = 100 if Input.load(model).needs_audio else sample_rate  # Only Kaldi's frames depend on the rate.
    items = [item for item in batch.items if texts.get(item.name)]
    for _, group in groupby(items, lambda item: (item.path, item.first_row // _ALIGNED_AT_ONCE)):
        batch.items = list(group)
        batch_texts = {item.name: texts[item.name] for item in batch.items}
        write_table((shard := scratch / "batch/split/1") / "text", batch_texts)
        # The last frame reaches past the end of the recording, and no word may.
        _write(shard / "scores.ark", ((name, scores[:-2]) for name, scores in score(batch)))
        words = {word: lexicon[word] for text in batch_texts.values() for word in text if word in lexicon}
        found |= align_texts(
            scratch / "batch/work", batch_texts, words, phones, scratch / "batch", rate, model
        )
        shutil.rmtree(scratch / "batch")
    return found


def _scorer(model: Path, cores: Cores) -> Callable[[Frames], Iterator[tuple[str, Matrix]]]:
    network, offsets = Network.load(model), np.load(model / _OFFSETS)
    return lambda frames: (
        (name, posteriors + offsets) for name, posteriors in log_posteriors(network, frames, cores)
    )


def _write(archive: Path, matrices: Iterable[tuple[str, Matrix]]) -> None:
    archive.parent.mkdir(parents=True, exist_ok=True)
    with archive.open("wb") as file:
        for name, matrix in matrices:
            write_matrix(file, matrix, name)


if __name__ == "__main__":
    from morphgrid.neural.adapted import exported_adapted_frames
    from morphgrid.neural.inputs import exported_frames

    export, data, to = map(Path, sys.argv[1:])
    make_frames = exported_adapted_frames if kaldi.is_adapted(export / "model") else exported_frames
    write_scores(export / "model", make_frames(export, data, to), to, all_cores)

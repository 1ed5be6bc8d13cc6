"""Computing a set's input frames: an encoder's outputs, filterbanks, or Kaldi's features."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from morphgrid.corpora.speech import audio
from morphgrid.errors import UserError
from morphgrid.files import own_lines
from morphgrid.matrices import read_matrices
from morphgrid.neural.compute import Cores, all_cores, in_order
from morphgrid.neural.encoders import Encoder, Samples
from morphgrid.neural.frames import shard_folders, write_frames
from morphgrid.neural.input_kinds import Input
from morphgrid.neural.pretrained import HOP, SAMPLE_RATE, find_copy

_BANDS = 40


def compute_frames(
    kind: Input,
    encoders: Iterable[Path],
    data: Path,
    features: Path | None,
    out: Path,
    cores: Cores = 1,
    copy: int = 0,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> None:
    """Write the frames of each shard of a data directory. The input's encoder must be among `encoders`.

    Copy 0 is the speech as it is. Each other number gives a differently perturbed copy, for training.
    A corpus without audio has no such copies, and its frames come from the folder `features`.
    """
    if kind.needs_audio != (data / "wav.scp").exists():
        trained, given = ("audio", "only features") if kind.needs_audio else ("a corpus's features", "audio")
        raise UserError(f"The network was trained on {trained}, and this corpus has {given}.")
    if not kind.needs_audio:
        assert features
        for number, shard in enumerate(shard_folders(features), 1):
            write_frames(out / f"split/{number}", () if copy else stored_features(shard / "feats.ark"))
        return
    encoder = Encoder(find_copy(kind.encoder, encoders), kind.layers) if kind.encoder else filterbanks
    total, done = sum(1 for _ in own_lines(data / "wav.scp")), count(1)

    def encode(line: str) -> tuple[str, float, NDArray[Any]]:
        name, path = line.split(" ", 1)
        speed, samples = 1.0, audio.read(Path(path), SAMPLE_RATE)
        if copy:
            from morphgrid.neural.perturbation import perturb

            random = np.random.default_rng([copy, zlib.crc32(name.encode())])
            speed, samples = perturb(samples, SAMPLE_RATE, random)
        return name, speed, encoder(samples)

    def encoded(shard: Path) -> Iterator[tuple[str, float, NDArray[Any]]]:
        for utterance in in_order(encode, own_lines(shard / "wav.scp"), cores):
            yield utterance
            progress(next(done), total)

    for number, shard in enumerate(shard_folders(data), 1):
        write_frames(out / f"split/{number}", encoded(shard))


def exported_frames(export: Path, data: Path, scratch: Path) -> Path:
    """Compute the frames of a data directory for an exported network, and return their folder."""
    out = scratch / "frames"
    compute_frames(Input.load(export / "model"), [export / "encoder"], data, None, out, all_cores)
    return out


def filterbanks(samples: Samples) -> NDArray[np.float32]:
    """Return mean-normalised log mel energies. Each 20 ms frame holds those of two 10 ms steps."""
    from transformers.audio_utils import mel_filter_bank

    filters = mel_filter_bank(257, _BANDS, 20, 7600, SAMPLE_RATE).astype(np.float32)
    whole = np.pad(samples, (0, -len(samples) % HOP + 400 - HOP // 2))
    windows = np.lib.stride_tricks.sliding_window_view(whole, 400)[:: HOP // 2]
    energies = np.abs(np.fft.rfft(windows * np.hanning(400).astype(np.float32), 512)) ** 2 @ filters
    logs = np.log(np.maximum(energies, max(energies.max() * 1e-8, 1e-20)))
    return _paired(logs - logs.mean(axis=0))


def stored_features(archive: Path) -> Iterator[tuple[str, float, NDArray[np.float32]]]:
    """Yield the name, speed and frames of each utterance in an archive of Kaldi's features."""
    with archive.open("rb") as file:
        yield from ((name, 1.0, _paired(matrix)) for name, matrix in read_matrices(file))


def _paired(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.pad(rows, ((0, len(rows) % 2), (0, 0)), "edge").reshape(-1, 2 * rows.shape[1])

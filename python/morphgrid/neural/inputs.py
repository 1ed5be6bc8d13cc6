"""Computing a set's input frames: an encoder's outputs, filterbanks, or Kaldi's features."""

import zlib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from morphgrid.corpora.speech import audio
from morphgrid.neural.compute import in_order
from morphgrid.neural.encoders import HOP, SAMPLE_RATE, Samples
from morphgrid.neural.frames import write_frames
from morphgrid.neural.perturbation import perturb

_BANDS = 40


def encode_recordings(
    recordings: Mapping[str, Path],
    encoder: Callable[[Samples], NDArray[Any]],
    out: Path,
    cores: int = 1,
    copy: int = 0,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> None:
    """Write the frames that an `Encoder` or `filterbanks` gives for each recording.

    Copy 0 is the speech as it is. Each other number gives a differently perturbed copy, for training.
    """

    def encode(name: str) -> tuple[str, float, NDArray[Any]]:
        speed, samples = 1.0, audio.read(recordings[name], SAMPLE_RATE)
        if copy:
            random = np.random.default_rng([copy, zlib.crc32(name.encode())])
            speed, samples = perturb(samples, SAMPLE_RATE, random)
        return name, speed, encoder(samples)

    def encoded() -> Iterable[tuple[str, float, NDArray[Any]]]:
        for done, utterance in enumerate(in_order(encode, recordings, cores), 1):
            yield utterance
            progress(done, len(recordings))

    write_frames(out, encoded())


def filterbanks(samples: Samples) -> NDArray[np.float32]:
    """Return log mel energies for each 10 ms, less their mean, two to a frame."""
    from transformers.audio_utils import mel_filter_bank

    filters = mel_filter_bank(257, _BANDS, 20, 7600, SAMPLE_RATE).astype(np.float32)
    whole = np.pad(samples, (0, -len(samples) % HOP + 400 - HOP // 2))
    windows = np.lib.stride_tricks.sliding_window_view(whole, 400)[:: HOP // 2]
    energies = np.abs(np.fft.rfft(windows * np.hanning(400).astype(np.float32), 512)) ** 2 @ filters
    logs = np.log(np.maximum(energies, max(energies.max() * 1e-8, 1e-20)))
    return _paired(logs - logs.mean(axis=0))


def copy_features(features: Iterable[tuple[str, NDArray[np.float32]]], out: Path) -> None:
    """Write Kaldi's features, which have a row for each 10 ms, as input frames."""
    write_frames(out, ((name, 1.0, _paired(matrix)) for name, matrix in features))


def _paired(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.pad(rows, ((0, len(rows) % 2), (0, 0)), "edge").reshape(-1, 2 * rows.shape[1])

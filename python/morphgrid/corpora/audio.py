"""Recordings as Kaldi wants them: 16-bit mono WAV at one sample rate."""

from pathlib import Path

import numpy as np
import soundfile
import soxr

from morphgrid.errors import UserError

SHORTEST_SECONDS = 0.1


def convert(source: Path, target: Path, sample_rate: int) -> float:
    """Return the duration in seconds."""
    if not source.is_file():
        raise UserError(f"its recording {source.name} is missing")
    try:
        channels, rate = soundfile.read(source, dtype="float32", always_2d=True)
    except soundfile.LibsndfileError as error:
        raise UserError(f"its recording {source.name} cannot be read: {error.error_string}") from error
    if len(channels) < SHORTEST_SECONDS * rate:
        raise UserError(f"its recording {source.name} is empty")
    samples = channels.mean(axis=1)
    if rate != sample_rate:
        samples = soxr.resample(samples, rate, sample_rate)
    pcm = np.clip(np.rint(samples * 32768), -32768, 32767).astype(np.int16)
    soundfile.write(target, pcm, sample_rate, format="WAV")
    return len(pcm) / sample_rate

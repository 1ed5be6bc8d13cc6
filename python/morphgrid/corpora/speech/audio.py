"""Loading recordings as mono samples at one sample rate, and writing them as 16-bit WAV for Kaldi."""

import io
import math
import subprocess
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
import soundfile
import soxr

from morphgrid.corpora.records import Recording
from morphgrid.corpora.speech import containers
from morphgrid.corpora.speech.decoding import AudioError, Samples, open_stream
from morphgrid.errors import UserError

SHORTEST_SECONDS = 0.1
LONGEST_SECONDS = 10 * 60
LONGEST_SEGMENTED_SECONDS = 12 * 3600
LONGEST_WHOLE_SECONDS = 48 * 3600
_RATES = range(4000, 768001)
_DEAD_CHANNEL = 1e-4
"""A channel with less than this share of the loudest one's power (40 dB below it) is ignored."""
_SLACK_SECONDS = 0.5
"""A header or a segment may overstate a length by this much, since encoders pad and times are rounded."""
_ROUNDED_END_SECONDS = 0.05


class Sound(NamedTuple):
    samples: Samples
    source_rate: int


def read(path: Path, sample_rate: int) -> Samples:
    """Decode a whole recording to mono samples between -1 and 1."""
    try:
        return _mono(_decode(Recording(path), sample_rate, LONGEST_WHOLE_SECONDS).samples)
    except AudioError as error:
        raise UserError(f"{path} {error}") from error


def load(recording: Recording, sample_rate: int) -> Sound:
    """Decode an utterance to mono samples. The last recording is cached, so load its segments in a row."""
    try:
        if recording.span is None:
            channels, rate = _decode(recording, sample_rate, LONGEST_SECONDS)
        else:
            whole = _segmented(recording.whole, sample_rate)
            if isinstance(whole, str):
                raise AudioError(whole)
            start, end = recording.span
            if end and abs(len(whole.samples) / sample_rate - (end - start)) < recording.leeway:
                start, end = 0, None
            channels, rate = _cut(whole.samples, start, end, sample_rate), whole.source_rate
        if recording.channel is not None:
            if not 0 <= recording.channel < channels.shape[1]:
                raise AudioError(f"has no channel {recording.channel}")
            channels = channels[:, [recording.channel]]
        if not channels.any():
            raise AudioError("is silent")
    except AudioError as error:
        name = "from a command" if recording.command else recording.path.name
        raise UserError(f"its recording {name} {error}") from error
    return Sound(_mono(channels), rate)


def is_whole_recording(recording: Recording, length: int, sample_rate: int) -> bool:
    """Return whether the `length` samples that `load` has just given are the whole recording."""
    if recording.span is None:
        return True
    whole = _segmented(recording.whole, sample_rate)
    rounding = 0 if recording.span[0] else _ROUNDED_END_SECONDS * sample_rate
    return not isinstance(whole, str) and len(whole.samples) - length <= rounding


def source_rate(recording: Recording) -> int | None:
    """Return the sample rate in the recording's header, or None if it cannot be opened."""
    try:
        with _open(recording) as file:
            return open_stream(file, recording.path.name).rate
    except AudioError:
        return None


def write(path: Path, samples: Samples, sample_rate: int) -> None:
    """Write samples between -1 and 1 as a 16-bit WAV file."""
    pcm = np.clip(np.rint(samples * 32768), -32768, 32767).astype(np.int16)
    soundfile.write(path, pcm, sample_rate, format="WAV")


@lru_cache(1)
def _segmented(recording: Recording, sample_rate: int) -> Sound | str:
    """Decode a recording that has segments. A fault is returned as a message, so that it is cached too."""
    try:
        return _decode(recording, sample_rate, LONGEST_SEGMENTED_SECONDS)
    except AudioError as error:
        return str(error)


def forget() -> None:
    """Drop the cached recording that `load` keeps for its other segments."""
    _segmented.cache_clear()
    containers.forget()


def _cut(channels: Samples, start: float, end: float | None, rate: int) -> Samples:
    seconds = len(channels) / rate
    end = seconds if end is None else end
    if end > seconds + _SLACK_SECONDS:
        hint = ": the times may not be in seconds" if end - start > LONGEST_SECONDS / 6 else ""
        raise AudioError(f"ends at {seconds:.2f} s, before its segment does{hint}")
    if not SHORTEST_SECONDS <= min(end, seconds) - start <= LONGEST_SECONDS:
        raise AudioError(f"has a segment under {SHORTEST_SECONDS} s or over {LONGEST_SECONDS // 60} minutes")
    return channels[round(start * rate) : round(end * rate)]


def _open(recording: Recording) -> BinaryIO:
    if recording.command:
        command = ["bash", "-o", "pipefail", "-c", recording.command]
        done = subprocess.run(command, cwd=recording.path, input=b"", capture_output=True, check=False)
        if done.returncode:
            message = done.stderr.decode("utf-8", "replace").strip()[-200:]
            raise AudioError(f"failed: {message or done.returncode}")
        return io.BytesIO(done.stdout)
    try:
        if recording.path.is_fifo():
            raise AudioError("is a pipe: save it as a file")
        if not recording.path.is_file():
            raise AudioError("is a folder: name its recordings" if recording.path.is_dir() else "is missing")
        if recording.offset is not None:
            return io.BytesIO(containers.from_archive(recording.path, recording.offset))
        if recording.cell:
            return io.BytesIO(containers.from_parquet(recording.path, *recording.cell))
        return recording.path.open("rb")
    except OSError as error:
        raise AudioError(f"cannot be read: {error.strerror or error}") from error


def _decode(recording: Recording, sample_rate: int, longest: int) -> Sound:
    """Decode and resample a recording of at most `longest` seconds, to an array of frames by channels.

    Each block is resampled as it is read, so only the result is ever held in memory whole.
    """
    with _open(recording) as file:
        rate, stated, blocks = open_stream(file, recording.path.name)
        if rate not in _RATES:
            raise AudioError(f"has a sample rate of {rate} Hz")
        limit = f"{longest // 3600} hours" if longest > 3600 else f"{longest // 60} minutes"
        too_long = AudioError(f"is longer than {limit}: cut it into parts")
        if (stated or 0) > longest:
            raise too_long
        parts, frames, resampler = [], 0, None
        for block in blocks:
            if (frames := frames + len(block)) > longest * rate:
                raise too_long
            if rate != sample_rate:
                resampler = resampler or soxr.ResampleStream(rate, sample_rate, block.shape[1])
            parts.append(resampler.resample_chunk(np.ascontiguousarray(block)) if resampler else block)
    if frames / rate < (stated or 0) - _SLACK_SECONDS:
        raise AudioError("is truncated")
    if frames < SHORTEST_SECONDS * rate:
        raise AudioError("is empty")
    if resampler:
        parts.append(resampler.resample_chunk(parts[0][:0], last=True))
    channels = np.concatenate(parts)
    if not math.isfinite(peak := max(channels.max(), -channels.min())):
        raise AudioError("is damaged: some samples are not numbers")
    # Lossy codecs overshoot 1 a little. Far more means floats on the scale of integers.
    return Sound(channels / peak if peak > 2 else channels, rate)


def _mono(channels: Samples) -> Samples:
    """Return the mean of the live channels, which may each hold a speaker, or the loudest if they cancel."""
    if channels.shape[1] == 1:
        return channels[:, 0]
    powers = np.array([channel.var() for channel in channels.T])
    live = powers >= _DEAD_CHANNEL * powers.max()
    total: Samples = channels.sum(axis=1, where=live)
    # The powers of unrelated channels add up, so a much weaker sum means that they are in opposite phase.
    if 2 * total.var() < powers[live].sum():
        return channels[:, powers.argmax()]
    return total / np.float32(live.sum())

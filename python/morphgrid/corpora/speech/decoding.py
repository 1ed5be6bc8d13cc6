"""Decoding audio files to blocks of samples. libsndfile reads the plain formats, and FFmpeg the rest."""

import io
import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

import numpy as np
import soundfile
from numpy.typing import NDArray

Samples = NDArray[np.float32]

_PLAIN = (b"RIFF", b"RIFX", b"RF64", b"FORM", b"fLaC", b"OggS")
_BLOCK = 1 << 20
_ADC_RATE = 16000
# FFmpeg takes a Shorten stream without a WAV header inside it only behind a SPHERE header.
_SPHERE = (
    f"NIST_1A\n   1024\nchannel_count -i 1\nsample_rate -i {_ADC_RATE}\nsample_n_bytes -i 2\n"
    "sample_byte_format -s2 01\nsample_coding -s26 pcm,embedded-shorten-v2.00\nend_head\n"
).encode()
# FFmpeg does not report a truncated Shorten stream, unless it runs on into these zeros. A whole one ends
# first.
_AFTER_SHORTEN = bytes(1 << 16)
# No playlists: they would make FFmpeg open other files and addresses.
_CONTAINERS = "aac,aiff,amr,asf,au,caf,flac,matroska,mov,mp3,nistsphere,ogg,shn,w64,wav"
_SIZES = re.compile(r"^\s*(?:data|SSND) : (\d+) \(should be (\d+)\)", re.MULTILINE)
_UNKNOWN_SIZE = 0x7F000000  # programs that write to a pipe put this size or more in the header
_MOST_PADDING = 4096  # bytes that some programs add to fill a block
_CHUNK = re.compile(rb"ID3|TAG|APETAGEX|RIFF|[A-Za-z_][\w ]{3}...\x00", re.DOTALL)


class AudioError(Exception):
    """A fault of a recording. Its message follows the recording's name, as "is empty" does."""


class Stream(NamedTuple):
    rate: int
    seconds: float | None
    """The length that the header gives, or None if that cannot be trusted."""
    blocks: Iterator[Samples]
    """The samples, as arrays of frames by channels."""


def open_stream(file: BinaryIO, name: str) -> Stream:
    """Open an audio file for decoding. Its format comes from its header or, without one, from `name`."""
    start = file.read(1 << 16)
    file.seek(0)
    if not start:
        raise AudioError("is empty")
    if _is_unfinished(file, start):
        return _compressed(file, start, ignore_length="1")._replace(seconds=None)
    if start[:4] in _PLAIN:
        return _plain(file)
    if re.search(r"\.adc(\.shn)?$", name, re.IGNORECASE) and not start.startswith(b"NIST"):
        # GlobalPhone's recordings have no header.
        if start.startswith(b"ajkg"):
            return _compressed(io.BytesIO(_SPHERE.ljust(1024) + file.read() + _AFTER_SHORTEN), start)
        return _plain(file, samplerate=_ADC_RATE, channels=1, format="RAW", subtype="PCM_16", endian="LITTLE")
    # Telephone systems' .gsm and .g722 files have no header either.
    if name.lower().endswith(".gsm"):
        return _compressed(file, start, "gsm")
    return _compressed(file, start, "g722" if name.lower().endswith(".g722") else None)


def _is_unfinished(file: BinaryIO, start: bytes) -> bool:
    """Return whether samples continue past the length in a WAV header, as after a recorder crashed."""
    if not start.startswith(b"RIFF"):
        return False
    place, name = 12, b""
    while name != b"data" and place + 8 <= len(start):
        name, size = start[place : place + 4], int.from_bytes(start[place + 4 : place + 8], "little")
        place += 8 + size + size % 2
    file.seek(place)
    after = file.read(_MOST_PADDING + 1)
    file.seek(0)
    is_outside = size == 0 or place >= 8 + int.from_bytes(start[4:8], "little") if name == b"data" else False
    return is_outside and len(after) > _MOST_PADDING and not _CHUNK.match(after)


def _plain(file: BinaryIO, **layout: object) -> Stream:
    try:
        sound = soundfile.SoundFile(file, **layout)
    except soundfile.LibsndfileError as error:
        raise AudioError(f"cannot be read: {error.error_string}") from error
    sizes = _SIZES.search(sound.extra_info)
    if (sizes and int(sizes[2]) + 8 < int(sizes[1]) < _UNKNOWN_SIZE) or "lacks an end-of" in sound.extra_info:
        raise AudioError("is truncated")

    def blocks() -> Iterator[Samples]:
        try:
            with sound:
                while len(block := sound.read(_BLOCK, dtype="float32", always_2d=True)):
                    yield block
        except soundfile.LibsndfileError as error:
            raise AudioError(f"is truncated or damaged: {error.error_string}") from error

    seconds = sound.frames / sound.samplerate if sound.frames < 2**62 else None
    return Stream(sound.samplerate, seconds, blocks())


def _compressed(file: BinaryIO, start: bytes, format: str | None = None, **options: str) -> Stream:
    import av

    try:
        options |= {"format_whitelist": format or _CONTAINERS, "protocol_whitelist": "none"}
        container = av.open(file, "r", format, container_options=options, metadata_errors="ignore")
    except (av.FFmpegError, OSError) as error:
        raise AudioError("cannot be read: it is damaged, or not audio in a known format") from error
    stream = next(iter(container.streams.audio), None)
    if stream is None or not stream.codec_context or not stream.rate:
        container.close()
        raise AudioError("cannot be read: it holds no sound")
    rate = stream.rate
    # Without a Xing or Info frame, FFmpeg guesses the length from the first frames' bit rate.
    guessed = container.format.name in ("mp3", "aac", "amr") and not re.search(b"Xing|Info", start)
    seconds = float(stream.duration * stream.time_base) if stream.duration and stream.time_base else None
    if seconds is None and container.duration and len(container.streams) == 1:
        seconds = container.duration / av.time_base

    def blocks() -> Iterator[Samples]:
        planar = av.AudioResampler(format="fltp", rate=rate)
        try:
            with container:
                for frame in container.decode(stream):
                    yield from (np.asarray(f.to_ndarray().T, np.float32) for f in planar.resample(frame))
        except (av.FFmpegError, OSError, ValueError) as error:
            raise AudioError("is truncated or damaged") from error

    return Stream(rate, None if guessed else seconds, blocks())

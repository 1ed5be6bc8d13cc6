"""Reading a recording's header, for the transcripts that cannot be interpreted without it."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple


class Header(NamedTuple):
    seconds: float
    rate: int
    channels: int


def header(recording: Path) -> Header | None:
    """Read a recording's length, rate and channels, or return None if libsndfile cannot read it."""
    import soundfile

    try:
        info = soundfile.info(recording)
    except soundfile.LibsndfileError:
        return None
    return Header(info.duration, info.samplerate, info.channels)


def channels(recording: Path, labels: Collection[str]) -> dict[str, int]:
    """Map upper-case channel labels, such as A, 1 or LEFT, to the recording's channel numbers.

    Return {} for a mono recording, or if the only label is 0 or 1. Then all channels are used.
    """
    is_mono = found.channels == 1 if (found := header(recording)) else len(labels) == 1
    if is_mono or set(labels) in ({"0"}, {"1"}):
        return {}
    orders = "ABCDEFGH", "01234567" if "0" in labels else "12345678", "LR", ("LEFT", "RIGHT")
    return {label: n for order in orders for n, label in enumerate(order)}

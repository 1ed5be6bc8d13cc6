"""Times as transcripts and tables write them."""

import re
from pathlib import Path

from morphgrid.corpora.speech_formats.sound_files import header
from morphgrid.errors import UserError

TIME = r"(?:\d{1,3}:){0,2}\d{1,15}(?:[.,]\d+)?(?:[eE][-+]?\d\d?)?"
"""Matches seconds, such as 1.5 or 1,5, or a clock time such as 1:02:03.5."""
_HTK_UNIT = 1e-7


def parse_time(text: str) -> float:
    """Parse a time as a number. A clock's time, such as 1:02.5, is converted to seconds."""
    if not re.fullmatch(TIME, written := re.sub(r"^(?=[.,]\d)", "0", text.strip().lower())):
        raise UserError(f"'{text}' is not a time" if text else "a time is missing")
    parts = reversed(written.replace(",", ".").split(":"))
    return sum(float(part) * 60.0**place for place, part in enumerate(parts))


def checked_span(start: float, end: float) -> tuple[float, float]:
    """Return the start and end, or raise a `UserError` if they cannot be those of a segment."""
    if not 0 <= start < end < 1e9:
        raise UserError(f"its segment runs from {start:g} to {end:g}")
    return start, end


def whole_number_unit(last: float, recording: Path, usual: float | None = None) -> float:
    """Return the length in seconds of the unit of whole-numbered times, of which `last` is the largest.

    TIMIT counts samples, HTK 100 ns and Whisper milliseconds. The unit chosen is the one that puts `last`
    in the second half of the recording, or else the `usual` one of the file's format.
    """
    if not (sound := header(recording)):
        if usual:
            return usual
        raise UserError("its times are whole numbers of an unknown unit: write them as 1.0")
    fitting = [u for u in (1, 1e-3, 1 / sound.rate, _HTK_UNIT) if last * u <= sound.seconds + 0.5]
    if fitting and (fitting[0] == 1 or 2 * last * fitting[0] >= sound.seconds):
        return fitting[0]
    if usual and usual in fitting:
        return usual
    raise UserError(
        f"its times end at {last:.0f}, which fits a recording of {sound.seconds:.1f} s in no usual unit: "
        "write them in seconds"
    )


def label_unit(path: Path) -> float | None:
    """Return the usual unit of whole numbers in a label file of this name."""
    return _HTK_UNIT if path.suffix.lower() in (".lab", ".rec") else None

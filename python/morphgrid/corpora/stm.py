"""NIST's STM files: `recording channel speaker start end <labels> words`, a line for each segment."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from morphgrid.errors import UserError

_TIME = r"\d+(?:\.\d*)?|\.\d+"
# Labels are a list such as <o,f0,male>. A first word such as <unk> reads as a label, as it does in sclite.
_LINE = re.compile(rf"\s*(\S+)\s+(\S+)\s+(\S+)\s+({_TIME})\s+({_TIME})(?:\s+<([^<>\s]*)>)?(?:\s+(.*?))?\s*")
_IGNORED = "ignore_time_segment_in_scoring"


class Segment(NamedTuple):
    line: int
    recording: str
    channel: str
    speaker: str
    start: float
    """In seconds."""
    end: float
    labels: tuple[str, ...]
    text: str

    @property
    def ignored(self) -> bool:
        """Whether the file excludes this stretch of time from scoring."""
        return _IGNORED in self.text.casefold()


def parse_segment(number: int, line: str) -> Segment | None:
    """Return the segment on the line with this number, or None if the line is not STM."""
    if not (match := _LINE.fullmatch(line)):
        return None
    recording, channel, speaker, start, end, labels, text = match.groups("")
    listed = tuple(filter(None, labels.split(",")))
    return Segment(number, recording, channel, speaker, float(start), float(end), listed, text)


def parse_segments(path: Path, lines: Iterable[str]) -> Iterator[Segment]:
    """Yield the segments on the lines of the file `path`, ignored ones included. `;;` opens a comment."""
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.lstrip().startswith(";;"):
            continue
        if not (segment := parse_segment(number, line)):
            raise UserError(
                f"{path}:{number}: an STM line has a recording, a channel, a speaker, "
                "a start and an end in seconds, and then the words."
            )
        if segment.end < segment.start:
            raise UserError(f"{path}:{number}: the segment ends before it starts.")
        yield segment

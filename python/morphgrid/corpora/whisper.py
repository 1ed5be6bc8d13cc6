"""Reading the files that Whisper writes for each recording: json, tsv, srt, vtt and txt."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from morphgrid.corpora.speech_formats.subtitles import subtitle_tiers
from morphgrid.corpora.speech_formats.times import parse_time
from morphgrid.errors import UserError
from morphgrid.files import read_lines
from morphgrid.folders import visible_files
from morphgrid.grouping import grouped

SUFFIXES = (".json", ".tsv", ".csv", ".srt", ".vtt", ".txt")
"""In order of preference: the formats with the most information come first."""
_HEADER = re.compile(r'(?i)\s*"?start"?([\t,;])"?end"?\1"?text"?\s*')
_SUBTITLES = re.compile(r"WEBVTT|\s*\d+\s*\n.*-->")
_CUE = re.compile(r"^(.*-->.*\n)((?:.+\n)*)", re.MULTILINE)
_PRINTED = re.compile(r"\s*\[((?:\d+:)+\d+\.\d+) --> ((?:\d+:)+\d+\.\d+)\](.*)")
_UNDERLINED = re.compile(r"<u>(.*?)</u>", re.DOTALL)


class Cue(NamedTuple):
    text: str
    times: tuple[float, float] | None = None
    """Its start and end in seconds, if the file has them."""


def read_folder(folder: Path, encodings: Sequence[str]) -> dict[str, list[Cue]]:
    """Return each recording's cues, by its file's path in the folder, less the suffix."""
    found = (path for path in visible_files(folder) if path.suffix.lower() in SUFFIXES)
    files = grouped(found, lambda path: path.relative_to(folder).with_suffix("").as_posix())
    if not files:
        raise UserError(f"{folder}: it holds no file that ends in {', '.join(SUFFIXES)}.")
    recordings = {}
    for name, paths in files.items():
        paths.sort(key=lambda path: SUFFIXES.index(path.suffix.lower()))
        recordings[name], *others = (_read(path, encodings) for path in paths)
        for path, cues in zip(paths[1:], others, strict=True):
            if _letters(cues) != _letters(recordings[name]):
                raise UserError(f"{paths[0]} and {path.name} have different words. Keep the right one.")
    return recordings


def parse_cues(path: Path, lines: Sequence[str]) -> list[Cue] | None:
    """Return the cues of a file in one of Whisper's forms, or None for plain text and any other file."""
    filled = [line for line in lines if line.strip()]
    if path.suffix.lower() in (".srt", ".vtt") or _SUBTITLES.match("\n".join(filled[:2])):
        return _subtitles(path, lines)
    if filled and (header := _HEADER.fullmatch(filled[0])):
        return [_row(path, line, header[1]) for line in filled[1:]]
    # Whisper's console output, in which the lines without times are its messages.
    if printed := [match for line in filled if "-->" in line and (match := _PRINTED.fullmatch(line))]:
        return [Cue(match[3], (parse_time(match[1]), parse_time(match[2]))) for match in printed]
    if not filled or not filled[0].lstrip().startswith("{"):
        return None
    try:
        return _json_cues(json.loads("\n".join(lines)))
    except (ValueError, RecursionError, LookupError, TypeError):
        return None


def plain_cues(path: Path, lines: Sequence[str]) -> list[Cue]:
    """Return the text of a file that is named after its recording, and may start with that name too."""
    words = " ".join(lines).split()
    is_id = words[:1] == [path.stem] and not (path.stem.isalpha() or path.stem.isdigit())
    return [Cue(" ".join(words[is_id:]))]


def _read(path: Path, encodings: Sequence[str]) -> list[Cue]:
    lines = list(read_lines(path, encodings))
    if (cues := parse_cues(path, lines)) is not None:
        return cues
    if path.suffix.lower() == ".txt":
        return plain_cues(path, lines)
    raise UserError(
        f"{path}: it is not as Whisper writes it. A folder must hold one file for each recording. "
        "If this file holds many utterances, give its own path instead of the folder's."
    )


def _letters(cues: Sequence[Cue]) -> str:
    return re.sub(r"\W+", "", "".join(cue.text for cue in cues))


def _row(path: Path, line: str, delimiter: str) -> Cue:
    """Parse a row of Whisper's tsv. Whisper quotes nothing, so a quotation mark is only punctuation."""
    if not (match := re.fullmatch(rf'\s*"?([\d.]+)"?{delimiter}"?([\d.]+)"?(?:{delimiter}(.*))?', line)):
        raise UserError(f"{path}: '{line[:40]}' is not a start and an end in milliseconds, and a text.")
    # Other programs write seconds under the same header, so times with a point are not used.
    is_whole = (match[1] + match[2]).isdigit()
    return Cue(match[3] or "", (int(match[1]) / 1000, int(match[2]) / 1000) if is_whole else None)


def _json_cues(result: Any) -> list[Cue] | None:
    """Return the cues in the JSON of Whisper or whisper.cpp, or in one with only a text. Otherwise None."""
    if isinstance(parts := result.get("segments"), list) and parts:
        return [Cue(" " + part["text"], (float(part["start"]), float(part["end"]))) for part in parts]
    if isinstance(parts := result.get("transcription"), list):
        return [Cue(" " + p["text"], (p["offsets"]["from"] / 1000, p["offsets"]["to"] / 1000)) for p in parts]
    if result.keys() <= {"text", "segments", "chunks", "language", "duration", "task", "usage"}:
        return [Cue(" " + result["text"])]
    return None


def _subtitles(path: Path, lines: Sequence[str]) -> list[Cue]:
    content = "\n".join([*lines, ""])
    # With --highlight_words, a cue is repeated for each of its words, which is underlined in turn.
    if 2 * content.count("<u>") >= content.count("-->") > 0:
        content = _CUE.sub(lambda cue: f"{cue[1]}{' '.join(_UNDERLINED.findall(cue[2]))}\n", content)
    try:
        intervals = [interval for tier in subtitle_tiers(content) for interval in tier.intervals]
    except UserError as error:
        raise UserError(f"{path}: {error}.") from error
    if not intervals and content.strip() not in ("", "WEBVTT"):
        raise UserError(f"{path}: it has no subtitles with times.")
    return [
        Cue(interval.text, (interval.start, interval.end))
        for interval in sorted(intervals, key=lambda interval: interval.start)
    ]

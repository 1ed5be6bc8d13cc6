"""NeMo manifests, as in RuLS and Golos: a JSON object on each line, with audio_filepath and text."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Any

from morphgrid.corpora.records import Settings, SpeechCorpus, Utterance
from morphgrid.corpora.speech_formats.places import CorpusFolder, ids_of, segment_id
from morphgrid.errors import UserError

_FIELDS = {"audio_filepath", "text", "offset", "duration", "speaker", "speaker_id"}
_ROUNDING = 0.5  # Without an offset, the duration is most often that of the whole file, rounded.
_SPEAKER_IN_PATH = re.compile(r"(?:^|/)audio/([^/]+)/[^/]+/[^/]+$")  # RuLS: audio/<speaker>/<book>/<file>


def manifests(folder: CorpusFolder) -> list[Path]:
    """Find the JSON files, or only those named manifest if there are any: Golos has extracts beside it."""
    return folder.matching("*manifest*.json*") or folder.matching("*.json") + folder.matching("*.jsonl")


def read(folder: CorpusFolder, settings: Settings) -> SpeechCorpus:
    paths = folder.all_named(settings["file"]) if settings.get("file") else manifests(folder)
    corpus, rows = SpeechCorpus(), []
    for path in paths:
        for origin, line in folder.lines(path):
            try:
                rows.append((path, origin, _entry(line)))
            except UserError as error:
                corpus.leave_out(origin, str(error))
    keys = ids_of([entry["audio_filepath"] for _, _, entry in rows])
    is_in_seconds = _are_seconds([entry for _, _, entry in rows if entry.get("duration")])
    if not is_in_seconds:
        corpus.notes.append("`duration` is not in seconds, so recordings without an offset are taken whole")
    for (path, origin, entry), key in zip(rows, keys, strict=True):
        name, start = entry["audio_filepath"], entry.get("offset")
        in_path = _SPEAKER_IN_PATH.search(name.replace("\\", "/"))
        speakers = (entry.get("speaker"), entry.get("speaker_id"), in_path and in_path[1])
        utterance = Utterance(
            key if start is None else segment_id(key, start),
            entry["text"],
            origin,
            next((str(speaker).strip() for speaker in speakers if speaker is not None), None),
            folder.subset_of(path) if len(paths) > 1 else None,
        )
        utterance = folder.with_audio(utterance, name, path.parent, folder.top)
        if utterance.audio and (start is not None or (is_in_seconds and entry.get("duration"))):
            span = (start or 0, (start or 0) + entry["duration"] if entry.get("duration") else None)
            segment = utterance.audio._replace(span=span, leeway=_ROUNDING * (start is None))
            utterance = replace(utterance, audio=segment)
        corpus.utterances.append(utterance)
    if unused := sorted({field for _, _, entry in rows for field in entry} - _FIELDS):
        corpus.notes.append(f"unused fields: {', '.join(unused)}")
    return corpus


def _are_seconds(entries: Sequence[dict[str, Any]]) -> bool:
    """Return whether the durations can be in seconds, given that people say about 15 characters a second."""
    paces = [len(entry["text"]) / entry["duration"] for entry in entries]
    return not paces or 0.2 <= median(paces) <= 100


def _entry(line: str) -> dict[str, Any]:
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise UserError("its line is not one JSON object") from error
    if not isinstance(entry, dict) or not all(
        isinstance(entry.get(k), str) for k in ("audio_filepath", "text")
    ):
        raise UserError("its line lacks audio_filepath or text")
    with suppress(ValueError):  # some scripts write numbers in quotes
        entry |= {k: float(entry[k]) for k in ("offset", "duration") if isinstance(entry.get(k), str)}
    times = [entry.get("offset") or 0, entry.get("duration") or 0]
    if not all(isinstance(time, int | float) and 0 <= time < 1e9 for time in times):
        raise UserError("its offset or duration is not a number of seconds")
    return entry

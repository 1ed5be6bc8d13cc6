"""Detecting the format of a folder of speech from the files in it."""

import re
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from morphgrid.corpora.speech_formats import (
    fleurs,
    globalphone,
    kaldi,
    lhotse,
    manifest,
    prompts,
    recognition,
    sidecar,
    table,
    timed,
)
from morphgrid.corpora.speech_formats.columns import read_tables
from morphgrid.corpora.speech_formats.headings import column_names
from morphgrid.corpora.speech_formats.places import AUDIO, CorpusFolder, pairing_key, set_tables
from morphgrid.errors import UserError
from morphgrid.files import read_lines
from morphgrid.grouping import grouped

Detected = tuple[str, dict[str, Any]]
_ANY_BYTES = ["latin_1"]  # It decodes anything, which is enough to find headings and field names.
_MOST_TABLES = 50


def detect_format(path: Path, encodings: Sequence[str] = ()) -> Detected | None:
    """Return a folder's format and the recipe keys that it needs, which never include `allow_commands`."""
    folder = CorpusFolder(path, encodings=encodings or _ANY_BYTES)
    signs: dict[str, Callable[[], object]] = {
        "festvox": lambda: folder.matching("etc/txt.done.data"),
        "globalphone": lambda: (
            (folder.matching("*.trl") or folder.matching("*.rmn"))
            and any(globalphone.RECORDING.fullmatch(file.name) for file in folder.files)
        ),
        "kaldi": lambda: kaldi.directories(folder),
        "commonvoice": lambda: (
            folder.matching("clips/*") and (folder.matching("train.tsv") or folder.matching("validated.tsv"))
        ),
        "mls": lambda: any(
            (file.parent / "audio").is_dir() and re.match(r"[^\s_]+_[^\s:]+\t", _opening(file))
            for file in folder.matching("transcripts.txt")
        ),
        "mailabs": lambda: any(
            "|" in _opening(file) and _table_fault(folder, file) for file in folder.matching("metadata.csv")
        ),
        "manifest": lambda: any(
            "audio_filepath" in _opening(file) for file in manifest.manifests(folder)[:9]
        ),
        "lhotse": lambda: (found := lhotse.manifests(folder))["cuts"] or found["supervisions"],
        "librispeech": lambda: folder.matching("*.trans.txt"),
        "fleurs": lambda: any(fleurs.LINE.match(_opening(file)) for file in set_tables(folder)),
        "stm": lambda: folder.matching("*.stm"),
    }
    if format := next((format for format, sign in signs.items() if sign()), None):
        return format, {}
    if detected := _tables(folder):
        return detected
    beside = _beside_recordings(folder)
    # Prefer a list of prompts, unless most recordings have a text file of their own.
    notes = sum(len(files) for files in beside.values() if not recognition.foreign_files(files[:1]))
    if 2 * notes <= len(folder.recordings) and prompts.lists(folder):
        return "prompts", {}
    return _sidecars(folder, beside)


def why_unknown(path: Path, encodings: Sequence[str] = ()) -> list[str]:
    """Return the likely reasons why the layout of a folder was not recognised."""
    folder = CorpusFolder(path, encodings=encodings or _ANY_BYTES)
    causes = []
    for files in _beside_recordings(folder).values():
        if kind := recognition.foreign_kind(_opening(files[0])):
            causes.append(f"{files[0].name} looks like {kind}, which is not read.")
    if not causes:
        causes = [f"{cause}, which is not read." for cause in recognition.foreign_files(folder.files)[:3]]
    causes += filter(None, (_table_fault(folder, group[0]) for group in table.table_groups(folder)))
    lacking = "It holds recordings, but no transcripts." if folder.recordings else "It holds no recordings."
    return causes or [lacking]


def _tables(folder: CorpusFolder) -> Detected | None:
    beside = set(map(pairing_key, folder.recordings))
    for place, group in enumerate(table.table_groups(folder)):
        tried = group[:_MOST_TABLES]
        if usable := [path for path in tried if not _table_fault(folder, path)]:
            if len(usable) > 1 and all(pairing_key(path) in beside for path in usable):
                continue  # Each is the transcript of one recording.
            # Never choose a single Parquet shard. If the shards are of several corpora, the reader asks
            # which.
            is_shards = group[0].suffix == ".parquet" and len(group) > 1
            is_whole = usable == tried and (is_shards or table.belong_together(folder, group))
            if is_whole and not place:
                return "table", {}
            return "table", {"file": _pattern(folder, group) if is_whole else folder.origin(usable[0])}
    return None


def _pattern(folder: CorpusFolder, paths: Sequence[Path]) -> str:
    """Return the value for the key `file`: the one table's path, or a pattern that matches them all."""
    depth = len(paths[0].relative_to(folder.top).parts)
    return folder.origin(paths[0]) if len(paths) == 1 else "/".join("*" * depth) + paths[0].suffix


def _beside_recordings(folder: CorpusFolder) -> dict[str, list[Path]]:
    """Return the files that are named after a recording, by extension, commonest extension first."""
    stems = set(map(pairing_key, folder.recordings))
    others = (file for file in folder.files if file.suffix and not AUDIO.search(file.name))
    found = grouped((file for file in others if pairing_key(file) in stems), lambda f: f.suffix[1:].lower())
    return dict(sorted(found.items(), key=lambda item: -len(item[1])))


def _sidecars(folder: CorpusFolder, beside: dict[str, list[Path]]) -> Detected | None:
    openings = {extension: _opening(files[0]) for extension, files in beside.items()}
    if timed.is_timed(folder, timed.ALWAYS_TIMED):
        return "timed", {}
    for extension, opening in openings.items():
        is_fields = re.search(sidecar.PATTERNS["text"], opening, re.MULTILINE | re.IGNORECASE)
        if is_fields and not recognition.timed_kind(opening):
            return "sidecar", {"extension": extension}
    if any(timed.is_timed(folder, [extension]) for extension in timed.EXTENSIONS):
        return "timed", {}
    for extension in sorted(openings, key=lambda extension: extension not in ("lab", "txt")):
        files = beside[extension]
        sample = files[:: max(1, len(files) // 20)]
        if recognition.foreign_files(files[:1]) or not any(map(_is_prose, sample)):
            continue
        if extension in ("lab", "txt"):
            is_alone = all(_is_prose(beside[other][0]) for other in beside.keys() & {"lab", "txt"})
            return "folder", {} if is_alone else {"extension": extension}
        is_timed = recognition.timed_kind(openings[extension])
        return "timed" if is_timed else "sidecar", {"extension": extension}
    return None


def _is_prose(path: Path) -> bool:
    return not recognition.foreign_kind(opening := _opening(path)) or bool(recognition.timed_kind(opening))


def _opening(path: Path) -> str:
    try:
        return "\n".join(islice(read_lines(path, _ANY_BYTES), 50))
    except UserError:
        return ""


def _table_fault(folder: CorpusFolder, path: Path) -> str | None:
    """Return why the file is not a table of recordings and their text, or None if it is one."""
    try:
        read_tables(path, folder.encodings, *column_names({}, "audio", "text"))
    except UserError as error:
        return str(error)
    return None

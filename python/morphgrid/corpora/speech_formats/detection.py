"""The format of a folder of speech, from the files in it."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

from morphgrid.corpora.speech_formats import globalphone, kaldi, manifest, sidecar, table
from morphgrid.corpora.speech_formats.columns import read_rows
from morphgrid.corpora.speech_formats.places import AUDIO, CorpusFolder
from morphgrid.errors import UserError
from morphgrid.files import read_lines

_ANY_BYTES = ["latin_1"]  # only headings and field names are looked at


def detect_format(path: Path) -> tuple[str, dict[str, Any]] | None:
    """The format and the recipe keys that it needs. It never sets `allow_commands`."""
    folder = CorpusFolder(path)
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
        "mls": lambda: any((file.parent / "audio").is_dir() for file in folder.matching("transcripts.txt")),
        "mailabs": lambda: any(
            "|" in _opening(file) and not _is_table(file) for file in folder.matching("metadata.csv")
        ),
        "manifest": lambda: any(
            "audio_filepath" in _opening(file) for file in manifest.manifests(folder)[:9]
        ),
    }
    if format := next((format for format, sign in signs.items() if sign()), None):
        return format, {}
    if usable := list(filter(_is_table, every := table.tables(folder))):
        is_whole = usable == every and (len(every) == 1 or all(map(folder.subset_of, every)))
        return "table", {} if is_whole else {"file": folder.origin(usable[0])}
    return _beside_recordings(folder)


def _beside_recordings(folder: CorpusFolder) -> tuple[str, dict[str, Any]] | None:
    stems = {AUDIO.sub("", str(file)) for file in folder.files if AUDIO.search(file.name)}
    others = (file for file in folder.files if file.suffix and not AUDIO.search(file.name))
    beside = [file for file in others if AUDIO.sub("", str(file.with_suffix(""))) in stems]
    extensions = [suffix for suffix, _ in Counter(file.suffix[1:].lower() for file in beside).most_common()]
    for extension in extensions:
        first = next(file for file in beside if file.suffix[1:].lower() == extension)
        if re.search(sidecar.PATTERNS["text"], _opening(first), re.MULTILINE | re.IGNORECASE):
            return "sidecar", {"extension": extension}
    if {"lab", "txt"}.intersection(extensions):
        return "folder", {}
    return ("sidecar", {"extension": extensions[0]}) if extensions else None


def _opening(path: Path) -> str:
    try:
        return "\n".join(islice(read_lines(path, _ANY_BYTES), 50))
    except UserError:
        return ""


def _is_table(path: Path) -> bool:
    try:
        read_rows(path, _ANY_BYTES, table.COLUMNS, ["audio", "text"])
    except UserError:
        return False
    return True

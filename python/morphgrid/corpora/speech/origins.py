"""data/recordings.tsv: the corpus's file that each utterance came from, and its place in that file."""

import csv
import re
from collections.abc import Iterable, Mapping
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from morphgrid.corpora.records import Recording
from morphgrid.corpora.speech.gathering import Member
from morphgrid.corpora.speech_formats.places import ids_of

TABLE = "recordings.tsv"
_MOST_BYTES = 200


class Origin(NamedTuple):
    corpus: str
    file: str
    """The path within the corpus. Empty for features, and for audio from a command, archive or table."""
    recording: str
    """The corpus's own name for the long recording, if it has one."""
    channel: int | None
    start: float | None
    """In seconds, if the utterance is a segment of a longer recording."""


def write_origins(data: Path, members: Iterable[Member], roots: Mapping[str, Path]) -> None:
    """Write the table into the folder `data`. `roots` has each corpus's folder."""
    real_roots = {corpus: root.resolve() for corpus, root in roots.items()}
    with (data / TABLE).open("w", encoding="utf-8", errors="surrogateescape", newline="") as stream:
        table = csv.writer(stream, "excel-tab", lineterminator="\n")
        table.writerow(["utterance", *Origin._fields])
        table.writerows([member.id, *_origin(member, real_roots[member.corpus])] for member in members)


def was_renamed(member: Member) -> bool:
    """Return whether an utterance's id or speaker differs from what its corpus gave."""
    return member.id != member.utterance.id or member.speaker != (member.utterance.speaker or member.id)


def read_origins(data: Path) -> dict[str, Origin] | None:
    """Return each utterance's origin, or None for the data folder of a release that did not record them."""
    if not (data / TABLE).exists():
        return None
    with (data / TABLE).open(encoding="utf-8", errors="surrogateescape", newline="") as stream:
        _, *rows = csv.reader(stream, "excel-tab")
    return {
        name: Origin(
            corpus, file, recording, int(channel) if channel else None, float(start) if start else None
        )
        for name, corpus, file, recording, channel, start in rows
    }


def recording_names(origins: Mapping[str, Origin]) -> dict[str, str]:
    """Return the name of the long recording, for each utterance that is a segment of one.

    It is the corpus's own name, or the file's stem, or its path if stems clash. No two recordings share a
    name, nor do a recording and a whole utterance. Every name is safe as a file name.
    """
    segments = {name: origin for name, origin in origins.items() if origin.start is not None}
    files = sorted({origin.file for origin in segments.values()})
    stems = dict(zip(files, ids_of(files), strict=True))
    keys = {
        name: (origin.recording or stems[origin.file], origin.corpus) for name, origin in segments.items()
    }
    taken, chosen = {name.casefold() for name in origins.keys() - segments.keys()}, {}
    for key in sorted(set(keys.values())):
        base = re.sub(r"^\.|[/\\\x00-\x1f]", "_", key[0]).encode("utf-8", "replace")[:_MOST_BYTES]
        name = base.decode("utf-8", "ignore")
        numbered = chain([name], (f"{name}_{number}" for number in count(2)))
        chosen[key] = next(
            option for option in numbered if re.sub(r"\s", "_", option.casefold()) not in taken
        )
        taken.add(re.sub(r"\s", "_", chosen[key].casefold()))
    return {name: chosen[key] for name, key in keys.items()}


def _origin(member: Member, root: Path) -> Origin:
    utterance = member.utterance
    if (audio := utterance.audio) is None:
        return Origin(member.corpus, "", "", None, None)
    is_file = audio.whole == Recording(audio.path) and audio.path.is_relative_to(root)
    file = audio.path.relative_to(root).as_posix() if is_file else ""
    recording = utterance.recording or ("" if is_file or not audio.span else utterance.id)
    return Origin(member.corpus, file, recording, audio.channel, audio.span[0] if audio.span else None)

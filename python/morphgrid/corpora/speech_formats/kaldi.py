"""Kaldi data directories with audio or features: one directory, or train/, dev/ and test/ side by side."""

import math
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from morphgrid.corpora.records import Recording, Settings, SpeechCorpus, Utterance
from morphgrid.corpora.speech_formats.places import CorpusFolder, set_name
from morphgrid.errors import UserError
from morphgrid.files import read_lines

PERMISSION = "MORPHGRID_ALLOW_COMMANDS"
_IN_ARCHIVE = re.compile(r"(.+):(\d+)")
_FEATURES = re.compile(r"(.+):(\d+(?:\[(?:\d+:\d+|:)(?:,(?:\d+:\d+|:))?\])?)")


def directories(folder: CorpusFolder) -> list[Path]:
    """Find the data directories nearest to the top, which leaves out split4/ and the like."""
    found = [path.parent for path in folder.matching("text")]
    found = [path for path in found if (path / "wav.scp").is_file() or (path / "feats.scp").is_file()]
    depth = min((len(path.parts) for path in found), default=0)
    return [path for path in found if len(path.parts) == depth]


def read(folder: CorpusFolder, settings: Settings) -> SpeechCorpus:
    corpus, found = SpeechCorpus(), directories(folder)
    if not found:
        raise UserError(f"{folder.top} holds no data directory: a `text` file beside wav.scp or feats.scp.")
    for directory in found:
        subset = set_name(directory.name) if len(found) > 1 else None
        corpus.utterances += _utterances(folder, directory, subset, settings)
        for speaker, sex in _table(directory / "spk2gender", folder.encodings).items():
            corpus.speakers[speaker] = {"sex": {"f": "female", "m": "male"}.get(sex, sex)}
    return corpus


def _utterances(
    folder: CorpusFolder, directory: Path, subset: str | None, settings: Settings
) -> Iterator[Utterance]:
    has_audio = (directory / "wav.scp").is_file() and not settings.get("use_features")
    script = directory / ("wav.scp" if has_audio else "feats.scp")
    if not script.is_file():
        raise UserError(
            f"{script} is missing. Remove `use_features` from the corpus's settings to use its audio."
        )
    speakers, sources = _table(directory / "utt2spk", folder.encodings), _table(script, folder.encodings)
    segments = _table(directory / "segments", folder.encodings) if has_audio else {}
    if any(source.endswith("|") for source in sources.values()) and has_audio:
        check_permission(script, settings)
    bases, has_speakers = (folder.root, folder.top, directory), (directory / "utt2spk").is_file()

    def locate(utterance: Utterance) -> Utterance:
        if has_speakers and not utterance.speaker:
            raise UserError("utt2spk gives it no speaker, or two different ones")
        if not has_audio:
            if not (entry := _FEATURES.fullmatch(sources.get(utterance.id, ""))):
                raise UserError("feats.scp gives it no archive:offset, or two different ones")
            return replace(utterance, features=(folder.find(entry[1], *bases), entry[2]))
        whole = utterance.id, None, None
        key, span, channel = _segment(segments.get(utterance.id, "")) if segments else whole
        if not (source := sources.get(key)):
            raise UserError("wav.scp gives it no recording, or two different ones")
        utterance = replace(utterance, recording=key if segments else "")
        if entry := _IN_ARCHIVE.fullmatch(source):
            archive = folder.find(entry[1], *bases)
            return replace(utterance, audio=Recording(archive, None, span, channel, int(entry[2])))
        if source.endswith("|"):
            return replace(utterance, audio=Recording(folder.root, source[:-1], span, channel))
        return replace(utterance, audio=Recording(folder.find(source, *bases), None, span, channel))

    untranscribed = dict.fromkeys(segments or sources)
    for number, key, text in _rows(directory / "text", folder.encodings):
        untranscribed.pop(key, None)
        utterance = Utterance(key, text, folder.origin(directory / "text", number), speakers.get(key), subset)
        try:
            yield locate(utterance)
        except UserError as error:
            yield replace(utterance, fault=str(error))
    origin = folder.origin(directory / "segments" if segments else script)
    for key in untranscribed:
        yield Utterance(key, "", origin, speakers.get(key), subset, fault="it has no transcript")


def check_permission(script: Path, settings: Settings) -> None:
    """Refuse the commands in `script` unless both the recipe and the environment allow them.

    The recipe alone is not enough, since it may come from the same untrusted source as the corpus.
    """
    if not settings.get("allow_commands") or os.environ.get(PERMISSION) != "1":
        raise UserError(
            f"{script} holds commands (lines that end in |). If you have read them and trust them, give the "
            f"corpus `allow_commands: true` and set {PERMISSION}=1 in the environment."
        )


def _segment(line: str) -> tuple[str, tuple[float, float | None], int | None]:
    """Parse a line of `segments` after its id: a recording, a start, an end and perhaps a channel.

    An end of -1 means the end of the recording, and is returned as None.
    """
    try:
        key, first, last, *rest = line.split()
        start, end, channel = float(first), float(last), int(" ".join(rest)) if rest else None
    except ValueError as error:
        raise UserError("segments gives it no recording, start and end, or two different lines") from error
    if not (0 <= start < math.inf and (start < end < math.inf or end == -1)):
        raise UserError(f"its segment runs from {first} to {last}")
    return key, (start, None if end == -1 else end), channel


def _table(path: Path, encodings: Sequence[str]) -> dict[str, str]:
    """Read a Kaldi table, which may be missing. A key with two different values gets the value ""."""
    table: dict[str, str] = {}
    for _, key, value in _rows(path, encodings) if path.is_file() else ():
        table[key] = value if table.get(key, value) == value else ""
    return table


def _rows(path: Path, encodings: Sequence[str]) -> Iterator[tuple[int, str, str]]:
    for number, line in enumerate(read_lines(path, encodings), 1):
        if fields := line.split(maxsplit=1):
            yield number, fields[0], "".join(fields[1:]).strip()

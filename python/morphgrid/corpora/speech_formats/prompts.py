"""Recordings and a list of what they say, a line of `name: text` for each, as with Asterisk's prompts.

A tab, a `|` or a space may stand for the colon. Lines that start with `;` or `#` are comments.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from morphgrid.corpora.records import Settings, SpeechCorpus, Utterance
from morphgrid.corpora.speech_formats import places
from morphgrid.corpora.speech_formats.places import AUDIO, CorpusFolder
from morphgrid.corpora.speech_formats.recognition import LABEL
from morphgrid.errors import UserError

_LINES = [
    re.compile(rf"\s*(\S.*?){mark}(.*)")
    for mark in (r"\s*:(?![\\/])", r"\t", r"\s*\|", r"\s+=\s", r"(?:\s|$)")
]
_LIST = re.compile(r"[^.]+|.*\.(txt|lst|list|tsv|csv)(\.(gz|xz|bz2|zst))?", re.IGNORECASE)
_SOUND = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>")  # (3 seconds of silence), [a beep]
_COLUMNS = re.compile(r"[\t|]|^\S{1,2} \d+\.\d+ ")
_SAMPLE = 200


def lists(folder: CorpusFolder) -> list[Path]:
    """Find the files most of whose lines start with the name of a recording."""
    beside = set(map(places.pairing_key, folder.recordings))
    stems, found = _stems(folder), []
    for path in folder.files:
        if stems and _LIST.fullmatch(path.name) and places.pairing_key(path) not in beside and path.is_file():
            try:
                lines = [line for _, line in islice(_entries(folder, path), _SAMPLE)]
            except UserError:
                continue
            found += [path] if 2 * _best_pattern(lines, stems)[0] > len(lines) else []
    return found


def read(folder: CorpusFolder, settings: Settings) -> SpeechCorpus:
    paths = folder.all_named(settings["file"]) if settings.get("file") else lists(folder)
    corpus, stems, listed_in = SpeechCorpus(), _stems(folder), dict[Path, Path]()
    found: list[tuple[Utterance, str]] = []
    for path in paths:
        entries = list(_entries(folder, path))
        pattern = _best_pattern([line for _, line in entries[:_SAMPLE]], stems)[1]
        rows = [(origin, pattern.fullmatch(line)) for origin, line in entries]
        _check_columns(path, [row[2].strip() for _, row in rows if row])
        names, inner = [row[1] for _, row in rows if row], settings.get("audio_folder")
        base = folder.named(inner, folder.top) if inner else _base(folder, path, names)
        for origin, row in rows:
            if not row:
                corpus.leave_out(origin, "its line is not `name: text`")
                continue
            subset = folder.subset_of(path) if len(paths) > 1 else None
            utterance = folder.with_audio(Utterance("", row[2].strip(), origin, None, subset), row[1], base)
            if utterance.audio and (other := listed_in.setdefault(utterance.audio.path, path)) != path:
                raise UserError(f"{other} and {path} both list {row[1]}. Name one in the corpus's `file`.")
            found.append((utterance, row[1]))
    # Folders within a listed name, as in digits/1, only group the prompts. Folders above it are speakers.
    homes = [_home(u.audio.path, name) for u, name in found if u.audio]
    in_folders = iter(places.speaker_folders(homes))
    speakers = [next(in_folders) if u.audio else None for u, _ in found]
    named = zip(speakers, found, strict=True)
    keys = places.ids_of([f"{speaker}/{name}" if speaker else name for speaker, (_, name) in named])
    for (utterance, _), key, speaker in zip(found, keys, speakers, strict=True):
        text = "[noise]" if _SOUND.fullmatch(utterance.text) else utterance.text
        corpus.utterances.append(replace(utterance, id=key, text=text, speaker=speaker))
    if unlisted := [path for path in folder.recordings if path not in listed_in]:
        corpus.notes.append(
            f"{len(unlisted):,} recordings are in no list, such as {folder.origin(unlisted[0])}"
        )
    return corpus


def _stems(folder: CorpusFolder) -> set[str]:
    return {places.stem(path.name).casefold() for path in folder.recordings}


def _entries(folder: CorpusFolder, path: Path) -> Iterator[tuple[str, str]]:
    return ((origin, line) for origin, line in folder.lines(path) if line.lstrip()[0] not in ";#")


def _best_pattern(lines: Sequence[str], stems: set[str]) -> tuple[int, re.Pattern[str]]:
    """Return the most lines that one pattern splits into a recording and a text, and that pattern."""

    def count(pattern: re.Pattern[str]) -> int:
        rows = (pattern.fullmatch(line[:1000]) for line in lines)
        return sum(bool(row and row[2].strip() and places.stem(row[1]).casefold() in stems) for row in rows)

    return max(((count(pattern), pattern) for pattern in _LINES), key=lambda item: item[0])


def _check_columns(path: Path, texts: Sequence[str]) -> None:
    """Refuse a list that has more than a name and a text on most lines."""
    extra = [t for t in texts if _COLUMNS.search(t) or LABEL.fullmatch(t) or AUDIO.search(t)]
    if 2 * len(extra) > len(texts):
        raise UserError(
            f"{path} has more on its lines than a name and a text. Add a row of headings, such as "
            "`file start end speaker text` with tabs between them, and save it as .tsv."
        )


def _home(recording: Path, name: str) -> Path:
    """Return a dummy file's path in the folder to which the recording's listed name is relative."""
    return recording.parents[min(name.replace("\\", "/").count("/"), len(recording.parents) - 1)] / "_"


def _base(folder: CorpusFolder, path: Path, names: Iterable[str]) -> Path:
    """Return the folder to which most listed names are relative.

    It may be far from the list, as in Debian.
    """
    wanted, votes = {AUDIO.sub("", name.replace("\\", "/")) for name in names}, Counter[Path]()
    for recording in {Path(AUDIO.sub("", str(recording))) for recording in folder.recordings}:
        for depth in range(1, len(recording.relative_to(folder.top).parts) + 1):
            if "/".join(recording.parts[-depth:]) in wanted:
                votes[recording.parents[depth - 1]] += 1
    usual = sorted(base for base, count in votes.items() if 2 * count > len(wanted))
    usual = [base for base in usual if base.is_relative_to(path.parent)] or usual
    if len(usual) > 1 and path.parent not in usual:
        raise UserError(
            f"{path} fits both {usual[0]} and {usual[1]}. Name one in the corpus's `audio_folder`."
        )
    return path.parent if path.parent in usual else usual[0] if usual else folder.top

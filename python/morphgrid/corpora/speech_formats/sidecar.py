"""Recordings, each beside an information file of the same name, as in ISABASE."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import cast
from unicodedata import normalize

from morphgrid.corpora.records import Recording, Settings, SpeechCorpus, Utterance
from morphgrid.corpora.speech_formats.places import AUDIO, SETS, CorpusFolder, ids_of, set_name
from morphgrid.errors import UserError
from morphgrid.files import read_lines

_KEYS = {
    "text": "text",
    "speaker": "speaker",
    "sex": "sex|gender",
    "age": "age",
    "set": "set",
    "phones": "phones",
}
PATTERNS = {field: rf"^[ \t]*(?:{keys})[ \t]*[:=](.*)" for field, keys in _KEYS.items()}
_NOT_SPEAKERS = {"audio", "clips", "data", "recordings", "wav", "wavs", *SETS}


def read(folder: CorpusFolder, encodings: Sequence[str], settings: Settings) -> SpeechCorpus:
    given = {field: pattern for field, pattern in settings.get("patterns", {}).items() if pattern}
    patterns = {field: re.compile(p, re.MULTILINE | re.IGNORECASE) for field, p in (PATTERNS | given).items()}

    def fields(text: str) -> dict[str, str]:
        return {field: (m[1] or "").strip() for field, p in patterns.items() if (m := p.search(text))}

    return read_pairs(folder, encodings, [settings.get("extension") or "txt"], fields, list(given))


def read_pairs(
    folder: CorpusFolder,
    encodings: Sequence[str],
    extensions: Sequence[str],
    parse: Callable[[str], dict[str, str]],
    required: Sequence[str] = (),
) -> SpeechCorpus:
    """`parse` gives a file's fields, and some file must have each `required` one."""
    pairs = _pairs(folder, [f".{extension.lower().lstrip('.')}" for extension in extensions])
    fields = [_fields(folder, audio, text, encodings, parse) for audio, text in pairs]
    found = {field for own in fields for field in own}
    if pairs and (absent := [field for field in ("text", *required) if field not in found]):
        raise UserError(
            f"{folder.top}: no .{extensions[0].lstrip('.')} file beside a recording gives the {absent[0]}. "
            "Check the corpus's `format`, `extension` and `patterns`."
        )
    paths = [(audio or cast(Path, text).with_suffix("")).relative_to(folder.top) for audio, text in pairs]
    keys, speakers = ids_of([path.as_posix() for path in paths]), _speaker_folders(paths)
    corpus = SpeechCorpus()
    for (audio, text), own, path, key, speaker in zip(pairs, fields, paths, keys, speakers, strict=True):
        lacking = (field for field in ("text", "speaker", "set") if field in found and not own.get(field))
        fault = own.get("fault") or next((f"its file gives no {field}" for field in lacking), None)
        named = own.get("speaker") or speaker
        in_path = next((SETS[part.lower()] for part in path.parent.parts if part.lower() in SETS), None)
        corpus.utterances.append(
            Utterance(
                key,
                own.get("text", ""),
                folder.origin(text or folder.top / path),
                named,
                set_name(own.get("set", "")) or in_path,
                Recording(audio) if audio else None,
                phones=own.get("phones", ""),
                fault=fault,
            )
        )
        if named and not fault:
            corpus.speakers.setdefault(named, {k: own[k] for k in ("sex", "age") if own.get(k)})
    return corpus


def _pairs(folder: CorpusFolder, suffixes: Sequence[str]) -> list[tuple[Path | None, Path | None]]:
    """Each recording with its text, and each text that has lost its own."""
    recordings, texts = defaultdict[str, list[Path]](list), dict[str, Path]()
    for path in folder.files:
        if AUDIO.search(path.name):
            recordings[normalize("NFC", AUDIO.sub("", str(path)))].append(path)
    for suffix in reversed(suffixes):
        for path in folder.files:
            if path.name.lower().endswith(suffix):  # a.txt or a.wav.txt
                texts[normalize("NFC", AUDIO.sub("", str(path)[: -len(suffix)]))] = path
    pairs: list[tuple[Path | None, Path | None]] = []
    for key in sorted(recordings.keys() | texts.keys()):
        if key in recordings:
            pairs += [(audio, texts.get(key)) for audio in recordings[key]]
        elif not re.match(r"readme|licen[cs]e|copying", texts[key].name, re.IGNORECASE):
            pairs.append((None, texts[key]))
    return pairs


def _fields(
    folder: CorpusFolder,
    audio: Path | None,
    text: Path | None,
    encodings: Sequence[str],
    parse: Callable[[str], dict[str, str]],
) -> dict[str, str]:
    if text is None:
        return {"fault": "it has no transcript beside it"}
    try:
        fields = parse("\n".join(read_lines(text, encodings)))
    except UserError as error:
        return {"fault": str(error).removeprefix(f"{folder.root}/")}
    return fields if audio else fields | {"fault": "its recording is missing"}


def _speaker_folders(paths: Sequence[Path]) -> list[str | None]:
    """The highest folder that tells recordings apart: anna in corpus/train/anna/book/1.wav."""
    folders = [[part for part in path.parent.parts if part.lower() not in _NOT_SPEAKERS] for path in paths]
    while len({parts[0] for parts in folders if parts}) == 1:
        folders = [parts[1:] for parts in folders]
    return [parts[0] if parts else None for parts in folders]

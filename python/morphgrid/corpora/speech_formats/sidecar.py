"""Recordings, each beside an information file of the same name, as in ISABASE."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import cast
from unicodedata import normalize

from morphgrid.corpora.records import Recording, Settings, SpeechCorpus, Utterance
from morphgrid.corpora.speech_formats import places, timed
from morphgrid.corpora.speech_formats.places import AUDIO, CorpusFolder
from morphgrid.corpora.speech_formats.recognition import timed_kind
from morphgrid.errors import UserError
from morphgrid.grouping import grouped

_KEYS = {field: field for field in ("text", "speaker", "sex", "age", "set", "phones")} | {"sex": "sex|gender"}
PATTERNS = {field: rf"^[ \t]*(?:{keys})[ \t]*[:=](.*)" for field, keys in _KEYS.items()}
_ANY_FIELD = re.compile(r"\s*(?:[^\W\d][\w.-]*(?: [\w.-]+){0,2}\s*[:=]|\[[^\]]*\]\s*$)")


def read(folder: CorpusFolder, settings: Settings) -> SpeechCorpus:
    given = {field: pattern for field, pattern in settings.get("patterns", {}).items() if pattern}
    patterns = {field: re.compile(p, re.MULTILINE | re.IGNORECASE) for field, p in (PATTERNS | given).items()}
    extension = settings.get("extension") or "txt"
    if "text" not in given and timed.is_timed(folder, [extension]):
        return timed.read(folder, {"extension": extension})

    def fields(content: str) -> dict[str, str]:
        if "text" not in given and (kind := timed_kind(content)):
            raise UserError(f"its file is {kind}: use the format `timed`")
        return parse_fields(content, patterns)

    return read_pairs(folder, [extension], fields, list(given))


def parse_fields(content: str, patterns: Mapping[str, re.Pattern[str]]) -> dict[str, str]:
    """Return the value of each field that the file has. The text and the phones may take several lines."""
    matches = {field: match for field, pattern in patterns.items() if (match := pattern.search(content))}
    fields = {field: (match[1] or "").strip() for field, match in matches.items()}
    for field in matches.keys() & {"text", "phones"}:
        match = matches[field]
        key = content[content.rfind("\n", 0, max(0, match.start(1))) + 1 : max(0, match.start(1))]
        if not _ANY_FIELD.match(key):
            continue
        if field == "text" and patterns[field].search(content, match.end() + 1):
            raise UserError("its file gives the text twice")
        if not (rest := content[match.end() :].split("\n"))[0].strip():
            first = re.sub(r"^[>|][+-]?$", "", fields[field])  # YAML's sign of a block of lines
            value = " ".join([first, *_continuation(rest[1:], _indent(key), patterns)])
            fields[field] = " ".join(value.split())
    return fields


def _continuation(lines: Sequence[str], indent: int, patterns: Mapping[str, re.Pattern[str]]) -> list[str]:
    """Return the lines that continue a value, up to the next field.

    A line that is indented further than the key continues the value, even if it has a colon.
    """
    taken, after_blank_line = [], False
    for line in lines:
        is_indented = _indent(line) > indent
        if not line.strip():
            after_blank_line = True
        elif any(p.search(line) for p in patterns.values()) or (_ANY_FIELD.match(line) and not is_indented):
            break
        elif after_blank_line and not is_indented and line.lstrip()[0] not in "#;":
            raise UserError(
                "its file has a line after the text that belongs to no field: indent or remove it"
            )
        elif line.lstrip()[0] not in "#;":
            taken.append(line)
    return taken


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def read_pairs(
    folder: CorpusFolder,
    extensions: Sequence[str],
    parse: Callable[[str], dict[str, str]],
    required: Sequence[str] = (),
) -> SpeechCorpus:
    """Read each recording's file of fields with `parse`. Some file must have each `required` field."""
    pairs = _pairs(folder, [f".{extension.lower().lstrip('.')}" for extension in extensions])
    fields = [_fields(folder, audio, text, parse) for audio, text in pairs]
    found = {field for values in fields for field in values}
    if pairs and (absent := [field for field in ("text", *required) if field not in found]):
        faults = ((text, values.get("fault")) for (_, text), values in zip(pairs, fields, strict=True))
        first = next((f" {folder.origin(text)}: {fault}." for text, fault in faults if text and fault), "")
        raise UserError(
            f"{folder.top}: no .{extensions[0].lstrip('.')} file beside a recording gives the {absent[0]}."
            f"{first} Check the corpus's `format`, `extension` and `patterns`."
        )
    paths = [(audio or cast(Path, text).with_suffix("")).relative_to(folder.top) for audio, text in pairs]
    keys, speakers = places.ids_of([path.as_posix() for path in paths]), places.speaker_folders(paths)
    corpus = SpeechCorpus()
    for (audio, text), values, path, key, speaker in zip(pairs, fields, paths, keys, speakers, strict=True):
        lacking = (field for field in ("text", "speaker", "set") if field in found and not values.get(field))
        fault = values.get("fault") or next((f"its file gives no {field}" for field in lacking), None)
        named = values.get("speaker") or speaker
        corpus.utterances.append(
            Utterance(
                key,
                values.get("text", ""),
                folder.origin(text or folder.top / path),
                named,
                places.set_name(values.get("set", "")) or places.set_folder(path),
                Recording(audio) if audio else None,
                phones=values.get("phones", ""),
                fault=fault,
            )
        )
        if named and not fault:
            corpus.speakers.setdefault(named, {k: values[k] for k in ("sex", "age") if values.get(k)})
    return corpus


def _pairs(folder: CorpusFolder, suffixes: Sequence[str]) -> list[tuple[Path | None, Path | None]]:
    """Pair recordings with their text files. Either is None if the other has no partner."""
    recordings = grouped(folder.recordings, places.pairing_key)
    texts: dict[str, Path] = {}
    for suffix in reversed(suffixes):
        for path in folder.files:
            if path.name.lower().endswith(suffix):  # a.txt or a.wav.txt
                texts[normalize("NFC", AUDIO.sub("", str(path)[: -len(suffix)]))] = path
    pairs: list[tuple[Path | None, Path | None]] = []
    for key in sorted(recordings.keys() | texts.keys()):
        if key in recordings:
            pairs += [(audio, texts.get(key)) for audio in recordings[key]]
        elif not places.ABOUT_THE_CORPUS.match(texts[key].name):
            pairs.append((None, texts[key]))
    return pairs


def _fields(
    folder: CorpusFolder, audio: Path | None, text: Path | None, parse: Callable[[str], dict[str, str]]
) -> dict[str, str]:
    if text is None:
        return {"fault": "it has no transcript beside it"}
    try:
        fields = parse(folder.text(text))
    except UserError as error:
        return {"fault": str(error).removeprefix(f"{folder.root}/")}
    return fields if audio else fields | {"fault": "its recording is missing"}

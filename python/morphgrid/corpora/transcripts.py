"""References and hypotheses as any recogniser saves them.

The form is told from the content: Kaldi `text`, name<TAB>words, sclite's trn, CTM, JSON lines, or a table
with a header.
"""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar
from unicodedata import normalize

from morphgrid.corpora.speech_formats.columns import parse_rows
from morphgrid.corpora.speech_formats.places import AUDIO
from morphgrid.errors import UserError
from morphgrid.files import read_lines
from morphgrid.languages.base import Language
from morphgrid.languages.garbled import refuse_garbled
from morphgrid.scoring.written import written_words

# Keys and headings, by precedence. NeMo writes its hypothesis as pred_text beside the reference's text.
IDS = (
    "id",
    "utt_id",
    "utterance_id",
    "utt",
    "key",
    "audio_filepath",
    "audio",
    "path",
    "file",
    "filename",
    "name",
)
_TEXTS = ("text", "transcript", "transcription", "sentence")
REFERENCES = ("reference", "ref", *_TEXTS)
HYPOTHESES = ("pred_text", "hypothesis", "hyp", "prediction", *_TEXTS)
SPEAKERS = ("speaker", "speaker_id", "spk", "client_id")

_COMMENT = re.compile(r"\s*(?:;;|#\s|$)")
_LATIN = re.compile("[A-Za-z]")
_JSON = re.compile(r'\s*(?:\[\s*)?(?:\{\s*"|[\[{]\s*$)')
_TRN = re.compile(r"(.*)\(\s*([^()\s][^()]*?)\s*\)\s*")
_ALTERNATIVES = re.compile(r"\{[^{}]*/[^{}]*\}")
_CTM = re.compile(r"\s*(\S+)\s+(\S+)\s+(\d+(?:\.\d*)?)\s+\d+(?:\.\d*)?\s+(\S+)(?:\s+(?:-?[\d.]+\S*|NA))?\s*")

T = TypeVar("T")
Lines = Mapping[int, str]


class _Entry(NamedTuple):
    line: int
    name: str
    text: str


def read_transcripts(path: Path, language: Language | None = None) -> dict[str, list[str]]:
    """Each utterance's words as they are scored, by its id as written."""
    return _words(_texts(path, language, REFERENCES), language)


def read_hypotheses(
    path: Path, names: Collection[str], language: Language | None = None, others: Collection[str] = ()
) -> dict[str, list[str]]:
    """By the references' ids, `names`. Some may be missing. Those of `others` are passed over."""
    found, strays = _matched(path, _texts(path, language, HYPOTHESES), names, others)
    if strays:
        raise UserError(
            f"{path}: no reference has the id '{strays[0]}'"
            + f", or {len(strays) - 1} more of its ids" * (len(strays) > 1)
            + f". The references' ids look like '{next(iter(names), '')}'. Check that both are of one set."
        )
    return _words(found, language)


def read_speakers(path: Path, names: Collection[str], language: Language | None = None) -> dict[str, str]:
    """The speaker of each of `names`, from a file like Kaldi's utt2spk, which may list more."""
    speakers, _ = _matched(path, _texts(path, language, SPEAKERS), names, ())
    if lost := [name for name in names if not speakers.get(name)]:
        raise UserError(f"{path}: it gives no speaker for {len(lost)} utterances, such as '{lost[0]}'.")
    return speakers


def _words(texts: Mapping[str, str], language: Language | None) -> dict[str, list[str]]:
    return dict(zip(texts, written_words(list(texts.values()), language), strict=True))


def _texts(path: Path, language: Language | None, keys: Sequence[str]) -> dict[str, str]:
    entries: dict[str, _Entry] = {}
    for line, name, text in _entries(path, language.encodings if language else (), keys):
        entry = _Entry(line, name.strip(), " ".join(text.split()))
        if not entry.name:
            raise UserError(f"{path}:{line}: it has no utterance id.")
        if (first := entries.setdefault(entry.name, entry)).text != entry.text:
            raise UserError(
                f"{path}:{line}: the id '{entry.name}' is on line {first.line} too, with other words. "
                "Give each utterance one line, with an id of its own."
            )
    if language:
        refuse_garbled({entry.line: entry.text for entry in entries.values()}, language, path)
    return {name: entry.text for name, entry in entries.items()}


def _entries(path: Path, encodings: Sequence[str], keys: Sequence[str]) -> Iterable[_Entry]:
    written = list(read_lines(path, encodings))
    lines = {number: line for number, line in enumerate(written, 1) if not _COMMENT.match(line)}
    if any(map(_JSON.match, lines.values())):
        return _json(path, lines, keys)
    if (table := _table(path, written, keys)) is not None:
        return table

    # A form that most lines have is the file's, and a line without it is then a fault.
    timed = {number: match for number, line in lines.items() if (match := _CTM.fullmatch(line))}
    if 2 * len(timed) > len(lines) and any("." in match[3] for match in timed.values()):
        _check_all(path, lines, timed, "CTM: id, channel, start, duration, word")
        return _ctm(path, timed)
    tabbed = 2 * sum("\t" in line.strip() for line in lines.values()) > sum(
        len(line.split()) > 1 for line in lines.values() if not line.endswith("\t") or "\t" in line.strip()
    )
    closed = {number: match for number, line in lines.items() if (match := _TRN.fullmatch(line))}
    if 2 * len({match[2] for match in closed.values()}) > len(lines):
        _check_all(path, lines, closed, "trn: words, then (id)")
        return _trn(path, closed)
    return _id_first(path, lines, tabbed)


def _check_all(path: Path, lines: Lines, fitting: Mapping[int, object], form: str) -> None:
    if odd := lines.keys() - fitting.keys():
        raise UserError(f"{path}:{min(odd)}: the other lines are {form}, and this one is not.")


def _json(path: Path, lines: Lines, keys: Sequence[str]) -> Iterator[_Entry]:
    for number, line in lines.items():
        try:
            fields = json.loads(line)
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise UserError(f"{path}:{number}: write JSON as one object a line, with an id and a text.")
        values = []
        for wanted in (IDS, keys):
            key = next((key for key in wanted if key in fields), None)
            if key is None or not isinstance(fields[key], str | int | None):
                raise UserError(f"{path}:{number}: it needs a string under one of {', '.join(wanted)}.")
            values.append("" if fields[key] is None else str(fields[key]))
        yield _Entry(number, *values)


def _table(path: Path, lines: Sequence[str], keys: Sequence[str]) -> list[_Entry] | None:
    try:
        _, rows = parse_rows(path, lines, {"id": IDS, "text": keys}, ("id", "text"))
    except UserError:
        return None
    for row in rows:
        if row.fault:
            raise UserError(f"{path}:{row.line}: {row.fault}.")
    return [_Entry(row.line, row.cells["id"], row.cells["text"]) for row in rows]


def _ctm(path: Path, lines: Mapping[int, re.Match[str]]) -> Iterator[_Entry]:
    utterances = defaultdict(list)
    for number in sorted(lines, key=lambda number: float(lines[number][3])):
        utterances[lines[number][1]].append(number)
    for name, numbers in utterances.items():
        if len({lines[number][2] for number in numbers}) > 1:
            raise UserError(f"{path}: '{name}' has several channels. Give each an id of its own.")
        yield _Entry(numbers[0], name, " ".join(lines[number][4] for number in numbers))


def _trn(path: Path, lines: Mapping[int, re.Match[str]]) -> Iterator[_Entry]:
    for number, match in lines.items():
        if _ALTERNATIVES.search(match[1]):
            raise UserError(f"{path}:{number}: alternatives such as {{ a / b }} cannot be scored. Keep one.")
        yield _Entry(number, match[2], match[1])


def _id_first(path: Path, lines: Lines, tabbed: bool) -> Iterator[_Entry]:
    """Before a tab, an id may hold spaces."""
    advice = f"Give an id, a space or tab, and the words; or add a header, such as {IDS[0]} and {_TEXTS[0]}."
    if not tabbed:
        _check_ids(path, [line.split() for line in lines.values()])
    for number, line in lines.items():
        name, *rest = line.strip().split("\t") if tabbed and "\t" in line else line.split(maxsplit=1) or [""]
        if sum(bool(cell.strip()) for cell in rest) > 1:
            raise UserError(f"{path}:{number}: it has more than two columns. {advice}")
        if not tabbed and re.search("[,;|]", name):
            raise UserError(f"{path}:{number}: '{name}' does not look like an id. {advice}")
        yield _Entry(number, "" if tabbed and line[0] == "\t" else name.strip('"'), " ".join(rest))


def _check_ids(path: Path, rows: Sequence[Sequence[str]]) -> None:
    """Most ids have a digit or the like, or are single letters, or are Latin where the words are not."""
    names = [row[0] for row in rows if row[0].isalpha()]
    if 2 * len(names) < len(rows) or not any(name[1:] for name in names):
        return
    if not "".join(names).isascii() or any(_LATIN.search(word) for row in rows for word in row[1:]):
        raise UserError(
            f"{path}: its lines start with words, such as '{rows[0][0]}', and not with ids. "
            "Give each an id, a tab, and the words."
        )


def _matched(
    path: Path, values: Mapping[str, T], names: Collection[str], others: Collection[str]
) -> tuple[dict[str, T], list[str]]:
    """The values under the names that their ids stand for, and the ids that stand for none."""
    own, foreign = _Names(names), _Names(others)
    ids: dict[str, str] = {}
    strays = []
    for written in values:
        fitting = [] if written in foreign.exact and written not in own.exact else own.fitting(written)
        if len(fitting) > 1:
            raise UserError(
                f"{path}: '{written}' could be '{fitting[0]}' or '{fitting[1]}'. Write it in full."
            )
        if fitting and ids.setdefault(fitting[0], written) != written:
            raise UserError(f"{path}: both '{ids[fitting[0]]}' and '{written}' stand for '{fitting[0]}'.")
        if not fitting and not foreign.fitting(written):
            strays.append(written)
    return {name: values[written] for name, written in ids.items()}, strays


class _Names:
    """Ids agree if one is the end of the other's path, whatever their case and audio extension."""

    def __init__(self, names: Collection[str]) -> None:
        self.exact = set(names)
        self._by_stem = defaultdict(list)
        for name in names:
            parts = self._backwards(name)
            self._by_stem[parts[0]].append((name, parts))

    def fitting(self, written: str) -> list[str]:
        if written in self.exact:
            return [written]
        parts = self._backwards(written)
        alike = self._by_stem.get(parts[0], ())
        return [name for name, own in alike if own[: len(parts)] == parts[: len(own)]]

    @staticmethod
    def _backwards(name: str) -> list[str]:
        path = AUDIO.sub("", normalize("NFC", name).casefold()).replace("\\", "/").removeprefix("./")
        return path.split("/")[::-1]

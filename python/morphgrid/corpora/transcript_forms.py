"""Reading references and hypotheses, in the forms in which recognisers and people save them.

The form is detected from the content: Kaldi `text`, name<TAB>words, sclite's trn, CTM and STM, JSON lines, a
table with a header, or Whisper's files.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import Literal, NamedTuple

from morphgrid.corpora import stm, whisper
from morphgrid.corpora.ids import Names
from morphgrid.corpora.speech_formats.columns import MOST_TITLE_LINES, heading_key, parse_table
from morphgrid.corpora.transcript_columns import (
    HYPOTHESES,
    IDS,
    REFERENCES,
    SPEAKERS,
    TEXTS,
    Wanted,
    chosen_column,
    named,
)
from morphgrid.errors import UserError
from morphgrid.files import json_object, read_lines

_COMMENT = re.compile(r"\s*(?:;;|#\s|```|$)")
_LATIN = re.compile("[A-Za-z]")
_DELIMITER = re.compile("[,;|]")
_WORDS = re.compile(r"\s*\"?[^\W\d_]+(?:-[^\W\d_]+)*[.,:]?\"?(?:\s|$)")
"""Matches a first word of letters alone, which a title has and most ids do not."""
_TITLE_TRAITS: list[Callable[[str], bool]] = [
    lambda word: word[:1].isupper(),
    lambda word: not word.isascii(),
]
"""What makes a first word look like a title's. A word with neither trait, such as `intro`, is an id."""
_FEWEST_TO_COMPARE = 3
_JSON = re.compile(r'\s*(?:\[\s*)?(?:\{\s*"|[\[{]\s*$)')
_TRN = re.compile(r"(.*)\(\s*([^()\s][^()]*?)\s*\)\s*")
_ALTERNATIVES = re.compile(r"\{[^{}]*/[^{}]*\}")
_TIME = r"(\d+(?:\.\d*)?(?:e-?\d+)?|\.\d+)"
_DOTTED = re.compile(r"\.(?:\d|(?<=\d\.))")
# After the word may come its confidence, its type and its speaker.
_CTM = re.compile(
    rf"\s*(\S+)\s+(\S+)\s+{_TIME}\s+{_TIME}\s+(\S+)"
    r"(?:\s+(?:-?[\d.]+\S*|<?NA>?)(?:\s+([!-~]+)(?:\s+\S+)?)?)?\s*",
    re.IGNORECASE,
)
_PARTS = ("segments", "chunks", "words", "tokens", "alignment")
"""JSON keys under which a text is given again, piece by piece."""
_NOT_WORDS = ("non-lex", "misc", "noscore")

Lines = Mapping[int, str]


class Piece(NamedTuple):
    """An utterance, or a part of a recording that has its own times."""

    line: int
    name: str
    text: str
    kind: Literal["utterance", "word", "cue", "segment", "ignored"] = "utterance"
    """`word` comes from CTM, `cue` from Whisper's files, and `segment` and `ignored` from STM."""
    times: tuple[float, float] | None = None
    channel: str = ""
    speaker: str = ""


class InMemory(NamedTuple):
    """Texts by id that come from no file. Messages call them `name`."""

    name: str
    texts: Mapping[str, str]

    def __str__(self) -> str:
        return self.name


Source = Path | InMemory


def read_pieces(
    path: Source, encodings: Sequence[str], wanted: Wanted, names: Collection[str] = ()
) -> dict[str, list[Piece]]:
    """Return the pieces of a file or folder under each id, in order of time.

    `names` are the references' ids. A .txt file that is named after one of them is that recording's text.
    """
    found = defaultdict[str, list[Piece]](list)
    for raw in _pieces(path, encodings, wanted, names):
        name, text = raw.name.strip(), _single_spaced(raw.text)
        piece = raw if name == raw.name and text == raw.text else raw._replace(name=name, text=text)
        if not piece.name:
            raise UserError(f"{path}:{piece.line}: it has no utterance id.")
        if not (same_id := found[piece.name]) or piece.kind != "utterance":
            same_id.append(piece)
        elif same_id[0].text != piece.text:
            raise UserError(
                f"{path}:{piece.line}: the id '{piece.name}' is on line {same_id[0].line} too, with other "
                "words. "
                "Give each utterance one line, with an id of its own."
            )
    for same_id in (same_id for same_id in found.values() if len(same_id) > 1):
        # Whisper's cues are in the order in which it heard them, whatever their times.
        same_id.sort(key=lambda piece: piece.times[0] if piece.times and piece.kind != "cue" else 0)
    return dict(found)


def _single_spaced(text: str) -> str:
    # A fast check: the plain space is the only white space that counts as printable.
    return text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())


def _pieces(
    path: Source, encodings: Sequence[str], wanted: Wanted, names: Collection[str]
) -> Iterable[Piece]:
    if isinstance(path, InMemory):
        _refuse_column_choice(path, wanted)
        return (Piece(number, name, text) for number, (name, text) in enumerate(path.texts.items(), 1))
    if path.is_dir():
        _refuse_column_choice(path, wanted)
        return _cues(whisper.read_folder(path, encodings))
    written = list(read_lines(path, encodings))
    lines = {number: line for number, line in enumerate(written, 1) if not _COMMENT.match(line)}
    is_json = any(map(_JSON.match, lines.values()))
    if (cues := whisper.parse_cues(path, written)) is not None and not (is_json and _has_id(lines)):
        _refuse_column_choice(path, wanted)
        return _cues({path.stem: cues})
    if is_json:
        return _json(path, lines, wanted)
    if (table := _table(path, written, wanted)) is not None:
        return table
    _refuse_column_choice(path, wanted)
    if (timed := _timed(path, lines)) is not None:
        return timed
    trn_lines = {
        number: match for number, line in lines.items() if ")" in line and (match := _TRN.fullmatch(line))
    }
    if _is_one_recording(path, lines, trn_lines, names):
        return _cues({path.stem: whisper.plain_cues(path, written)})
    if 2 * len({match[2] for match in trn_lines.values()}) > len(lines):
        _require_form(path, lines, trn_lines, "trn: words, then (id)")
        return (
            Piece(n, match[2], _without_alternatives(path, n, match[1])) for n, match in trn_lines.items()
        )
    with_tabs = sum("\t" in line.strip() for line in lines.values())
    tabbed = bool(with_tabs) and 2 * with_tabs > sum(
        len(line.split()) > 1 for line in lines.values() if not line.endswith("\t") or "\t" in line.strip()
    )
    return _id_first(path, _without_titles(lines) if tabbed else lines, tabbed)


def _refuse_column_choice(path: Source, wanted: Wanted) -> None:
    if wanted.column is not None:
        raise UserError(f"{path}: it has no header with an id column and '{wanted.column}'.")


def _is_one_recording(
    path: Path, lines: Lines, trn_lines: Mapping[int, re.Match[str]], names: Collection[str]
) -> bool:
    """Return whether the file is named after a reference, and none of its lines has a reference's id."""
    if path.suffix.lower() != ".txt" or not names:
        return False
    ids = (line.strip().split("\t" if "\t" in line else None)[0] for line in lines.values())
    index, closing = Names(names), (match[2] for match in trn_lines.values())
    return not any(map(index.fitting, chain(closing, ids))) and bool(index.fitting(path.stem))


def _cues(recordings: Mapping[str, Sequence[whisper.Cue]]) -> Iterator[Piece]:
    for name, cues in recordings.items():
        for cue in cues or [whisper.Cue("")]:
            yield Piece(1, name, cue.text, "cue", cue.times)


def _timed(path: Path, lines: Lines) -> Iterable[Piece] | None:
    """Return the pieces of a CTM or STM file, or None for any other.

    A file has one of these forms if most of its lines do. Any other line is then an error.
    """
    suffix = path.suffix.lower()
    if suffix not in (".ctm", ".stm") and not any(map(_DOTTED.search, lines.values())):
        return None
    words = {number: match for number, line in lines.items() if (match := _CTM.fullmatch(line))}
    dotted = any("." in match[3] + match[4] for match in words.values())
    is_named = suffix == ".ctm" and bool(words)
    if is_named or (2 * len(words) > len(lines) and dotted and suffix != ".stm"):
        _require_form(path, lines, words, "CTM: id, channel, start, duration, word")
        return _ctm(words)
    segments = [line.split() for number, line in lines.items() if stm.parse_segment(number, line)]
    dotted = any("." in row[3] + row[4] for row in segments)
    if suffix == ".stm" or (2 * len(segments) > len(lines) and dotted):
        return _stm(path, [lines.get(number, "") for number in range(1, max(lines, default=0) + 1)])
    return None


def _require_form(path: Path, lines: Lines, fitting: Mapping[int, object], form: str) -> None:
    if odd := lines.keys() - fitting.keys():
        raise UserError(f"{path}:{min(odd)}: the other lines are {form}, and this one is not.")


def _ctm(lines: Mapping[int, re.Match[str]]) -> Iterator[Piece]:
    for number, match in lines.items():
        name, channel, start, duration, word, kind = match.groups("")
        times = float(start), float(start) + float(duration)
        yield Piece(number, name, "" if kind.lower() in _NOT_WORDS else word, "word", times, channel)


def _stm(path: Path, lines: Sequence[str]) -> Iterator[Piece]:
    for segment in stm.parse_segments(path, lines):
        text = "" if segment.ignored else _without_alternatives(path, segment.line, segment.text)
        kind: Literal["ignored", "segment"] = "ignored" if segment.ignored else "segment"
        yield Piece(
            segment.line,
            segment.recording,
            text,
            kind,
            (segment.start, segment.end),
            segment.channel,
            segment.speaker,
        )


def _has_id(lines: Lines) -> bool:
    return bool(named(list(json_object(next(iter(lines.values()))) or ()), IDS))


def _json_as_cell(value: object) -> str:
    """Return a JSON value as a table's cell.

    A list of hypotheses becomes a text, and a list of numbers does not.
    """
    if isinstance(value, dict):
        return _json_as_cell([value[key] for key in named(list(value), (*TEXTS, *HYPOTHESES))])
    if isinstance(value, list):
        return " ".join(map(_json_as_cell, value)) or "0"
    return "" if value is None else str(value)


def _json(path: Path, lines: Lines, wanted: Wanted) -> Iterator[Piece]:
    rows, columns = {}, defaultdict[str, list[str]](list)
    for number, line in lines.items():
        if (fields := json_object(line)) is None:
            raise UserError(f"{path}:{number}: write JSON as one object a line, with an id and a text.")
        rows[number] = fields
        for key, value in fields.items():
            columns[key].append("0" if key in _PARTS and isinstance(value, list) else _json_as_cell(value))
    ids, text = named(list(columns), IDS), chosen_column(path, columns, wanted)
    for number, fields in rows.items():
        values = []
        for keys in (ids or IDS, [text]):
            given = (fields[key] for key in keys if key in fields)
            found = [value for value in given if isinstance(value, str | int | None)]
            if not found:
                raise UserError(f"{path}:{number}: it needs a string under {' or '.join(keys)}.")
            values.append("" if found[0] is None else str(found[0]))
        yield Piece(number, values[0], values[1])


def _table(path: Path, lines: Sequence[str], wanted: Wanted) -> list[Piece] | None:
    if not (header := _header(lines, wanted)):
        return None
    rows = parse_table(path, lines, {heading: [heading] for heading in header}, header).rows
    text = chosen_column(path, {heading: [row.cells[heading] for row in rows] for heading in header}, wanted)
    name = named(header, IDS)[0]
    # A row may leave out empty cells at its end, if the id and the text stand before them.
    for row in parse_table(path, lines, {"id": [name], "text": [text]}, ("id", "text")).rows:
        if row.fault:
            raise UserError(f"{path}:{row.line}: {row.fault}.")
    return [Piece(row.line, row.cells[name], row.cells[text]) for row in rows]


def _header(lines: Sequence[str], wanted: Wanted) -> list[str]:
    """Return the headings of the first row that names an id and a text. Titles may stand above it."""
    texts = (*TEXTS, *REFERENCES, *HYPOTHESES, *SPEAKERS, *filter(None, [wanted.column]))
    for place, line in enumerate(islice(filter(str.strip, lines), MOST_TITLE_LINES)):
        for delimiter in "\t;,|":
            header = [cell.strip(' \t"') for cell in line.split(delimiter) if heading_key(cell)]
            # In the first row, `id` is a heading whatever stands beside it.
            opens = not place and len(header) > 1 and named(header, IDS[:3])
            if opens or (named(header, IDS) and named(header, texts)):
                return header
    return []


def _without_alternatives(path: Path, number: int, text: str) -> str:
    if _ALTERNATIVES.search(text):
        raise UserError(f"{path}:{number}: alternatives such as {{ a / b }} cannot be scored. Keep one.")
    return text


def _without_titles(lines: Lines) -> Lines:
    """Drop the title rows at the top of a table, unless the ids below them look like words too."""
    cells = {number: line.rstrip().partition("\t") for number, line in lines.items()}
    opening = list(takewhile(lambda number: not cells[number][1], cells))[:MOST_TITLE_LINES]
    ids = [name for name, tab, _ in cells.values() if tab]
    if not opening or any(map(_WORDS.match, ids)):
        return lines
    titles = [number for number in opening if _is_title(cells[number][0])]
    return {number: line for number, line in lines.items() if number not in titles}


def _is_title(cell: str) -> bool:
    word = _WORDS.match(cell)
    return word is not None and any(has(word[0].strip().strip('"')) for has in _TITLE_TRAITS)


def _check_first_id(path: Path, first: Piece, others: Sequence[str]) -> None:
    """Raise UserError if the first id looks like a title or a heading, and the others do not.

    That is a capitalised or non-Latin word, above ids that have digits.
    """
    if len(others) < _FEWEST_TO_COMPARE or not _WORDS.match(first.name):
        return
    stands_out = any(has(first.name) and not any(map(has, others)) for has in _TITLE_TRAITS)
    if stands_out and not any(map(_WORDS.match, others)):
        raise UserError(
            f"{path}:{first.line}: '{first.name}' is unlike the other ids, such as '{others[0]}', so this "
            f"may be a title. Remove it, or put a header above the utterances: {IDS[0]}<TAB>{TEXTS[0]}."
        )


def _id_first(path: Path, lines: Lines, tabbed: bool) -> list[Piece]:
    """Parse lines that have an id and then words. If `tabbed`, the id ends at a tab and may hold spaces."""
    advice = f"Give an id, a space or tab, and the words; or add a header, such as {IDS[0]} and {TEXTS[0]}."
    if not tabbed:
        _check_ids(path, [line.split(maxsplit=1) for line in lines.values()])
    pieces = []
    for number, line in lines.items():
        name, *rest = line.strip().split("\t") if tabbed and "\t" in line else line.split(maxsplit=1) or [""]
        if len(rest) > 1 and sum(bool(cell.strip()) for cell in rest) > 1:
            raise UserError(f"{path}:{number}: it has more than two columns. {advice}")
        if not tabbed and _DELIMITER.search(name):
            raise UserError(f"{path}:{number}: '{name}' does not look like an id. {advice}")
        pieces.append(Piece(number, "" if tabbed and line[0] == "\t" else name.strip('"'), " ".join(rest)))
    if pieces:
        _check_first_id(path, pieces[0], [piece.name for piece in pieces[1:]])
    return pieces


def _check_ids(path: Path, rows: Sequence[Sequence[str]]) -> None:
    """Raise UserError if the lines seem to start with words instead of ids.

    Ids usually have a digit or a sign, or are single letters, or are Latin where the words are not.
    """
    names = [row[0] for row in rows if row[0].isalpha()]
    if 2 * len(names) < len(rows) or not any(name[1:] for name in names):
        return
    if not "".join(names).isascii() or any(_LATIN.search(word) for row in rows for word in row[1:]):
        raise UserError(
            f"{path}: its lines start with words, such as '{rows[0][0]}', and not with ids. "
            "Give each an id, a tab, and the words."
        )

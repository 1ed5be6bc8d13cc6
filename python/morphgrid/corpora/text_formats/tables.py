"""Text in one column of a table: Leipzig's and Tatoeba's files, CSV and TSV."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from morphgrid.corpora.text_formats.fields import TEXT_NAMES, choose
from morphgrid.corpora.text_formats.reading import TITLE_ROWS, Reading
from morphgrid.corpora.text_formats.wrapping import unwrap
from morphgrid.errors import UserError
from morphgrid.files import LONGEST_LINE

_NAME = re.compile(r"\s*(?:[^\W\d][\w.: -]{0,40}(?<![. ])|[#№])?\s*")
_AFTER_ID = re.compile(r"(?=[\w./-]*\d)[\w./-]+[,;][^\s\d]")
_CODED = re.compile(r"\w[:_/=]\w|^\W*\d+\W*$")
# Tatoeba's export of all its languages has their ISO 639-3 codes in a column.
_LANGUAGE_CODES = {"ru": "rus", "pl": "pol", "en": "eng", "de": "deu", "fr": "fra", "uk": "ukr", "zh": "cmn"}
_LANGUAGE_CODES |= {"cs": "ces", "fi": "fin", "it": "ita", "es": "spa", "tr": "tur", "be": "bel"}


class Table(NamedTuple):
    delimiter: str
    quoted: bool
    skipped: int
    """The number of lines above the header or the first row."""
    rows: list[list[str]]
    """The first rows, including any header."""


def find_table(sample: Sequence[str], path: Path) -> Table | None:
    """Return the layout of the table that these lines begin, if they begin one."""
    csv.field_size_limit(LONGEST_LINE)
    by_name = bool({".csv", ".tsv"} & {suffix.lower() for suffix in path.suffixes})
    for skipped, line in enumerate(sample[:TITLE_ROWS]):
        for delimiter in "\t,;|" if ".tsv" in path.suffixes else ",\t;|":
            names = [name.strip('"') for name in line.split(delimiter)]
            if _names_text(names) and all(map(_NAME.fullmatch, names)):
                table = _table(sample, delimiter, skipped)
                # A sentence such as "текст, конечно" is no header.
                if by_name or (len(names) > 1 and _is_even(table.rows) and f"{delimiter} " not in line):
                    return table
    skipped = sum(1 for _ in takewhile(_is_comment, sample[:TITLE_ROWS]))
    filled = [line.strip() for line in sample[skipped:] if line.strip()]
    for delimiter in "\t|":
        # A tab at the margin is an indent.
        inner = sum(delimiter in line.strip(delimiter) for line in filled)
        numbered = sum(bool(re.match(rf"\d+[{delimiter}]", line)) for line in filled) >= len(filled) / 2
        if inner and (numbered or (inner >= 0.9 * len(filled) and (len(filled) > 1 or by_name))):
            table = _table(sample, delimiter, skipped)
            labelled = by_name or (_has_labels(table.rows) and not _cuts_sentences(table.rows))
            if numbered or (_is_even(table.rows) and labelled):
                return table
    after_ids = sum(bool(_AFTER_ID.match(line)) for line in filled) >= max(2, 0.9 * len(filled))
    for delimiter in "\t;," if filled and (by_name or after_ids) else "":
        table = _table(sample, delimiter, skipped)
        # In `12,Да, конечно.` only the first comma separates two columns.
        cut = sum(any(cell.startswith(" ") for cell in row[2:]) for row in table.rows) > len(table.rows) / 2
        # Just an id and a text are read as a numbered line, since their quotation marks need not be CSV's.
        wide = by_name or _usual_width(table.rows) > 2
        if wide and _is_even(table.rows) and _has_labels(table.rows) and not (after_ids and cut):
            return table
    return None


def has_ids_or_header(table: Table) -> bool:
    """Return whether the table names its column of text, or numbers its rows."""
    ids = [row[0].strip() for row in table.rows if not row[-1].isdigit()]
    return _names_text(table.rows[0]) or sum(map(str.isdigit, ids)) >= len(table.rows) / 2


def paragraphs(lines: Iterable[str], table: Table, path: Path, reading: Reading) -> Iterator[str]:
    """Yield the cells of the column that holds the text."""
    width, has_header = _usual_width(table.rows), _has_header(table.rows)
    names = table.rows[0] if has_header else [str(number) for number in range(1, width + 1)]
    names = [f"{name} ({at + 1})" if names.count(name) > 1 else name for at, name in enumerate(names)]
    body = [row for row in table.rows[has_header:] if len(row) == len(names)]
    if not table.rows[has_header:]:
        return
    columns = {name: [row[at] for row in body] for at, name in enumerate(names)}
    at = names.index(choose(columns, has_header, path, reading))
    codes_at, our_codes = _language_column(list(columns.values()), path, reading)
    rows = _rows(islice(lines, table.skipped, None), table.delimiter, table.quoted)
    number = 0
    try:
        for number, row in islice(rows, has_header, None):
            if len(row) == 1 and at == len(names) - 1 and not has_header:  # It lacks its number or its text.
                yield "" if row[0].strip().isdigit() else row[0]
                continue
            if len(row) <= at or (at < len(names) - 1 and any(row[len(names) :])):
                raise UserError(
                    f"{path}:{number + table.skipped}: this row has {len(row)} column(s), "
                    f"and the table has {len(names)}. Correct the row."
                )
            if codes_at is not None and row[codes_at : codes_at + 1] not in our_codes:
                reading.note(f"rows of other languages in the column {names[codes_at]} are left out")
                continue
            text = row[at] if at < len(names) - 1 else table.delimiter.join(row[at:])
            yield from unwrap(text.split("\n"), reading.knows) if "\n" in text else [text]
    except csv.Error as error:
        raise UserError(
            f"{path}: after line {number + table.skipped}, a quotation mark is unmatched or misplaced "
            f"({error})."
        ) from error


def _rows(lines: Iterable[str], delimiter: str, quoted: bool) -> Iterator[tuple[int, list[str]]]:
    """Yield the rows that are not empty, each after the number of its last line."""
    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, quoting=quoting, strict=True)
    return ((reader.line_num, row) for row in reader if any(map(str.strip, row)))


def _table(sample: Sequence[str], delimiter: str, skipped: int) -> Table:
    """Parse the sample as a table, and decide whether it uses CSV's quoting.

    With tabs or bars, a quotation mark is usually text and need not be closed. It counts as quoting only if
    that gives all rows the same width.
    """
    bare = [row for _, row in _rows(sample[skipped:], delimiter, False)]
    rows: list[list[str]] = []
    with suppress(csv.Error):  # the sample may end inside a cell
        rows.extend(row for _, row in _rows(sample[skipped:], delimiter, True))
    if delimiter in ",;":
        quoted = len(rows) > 1 or len(bare) < 2
    else:
        needed = len(set(map(len, bare))) > 1 or bare[0][0].startswith('"')
        quoted = needed and len(rows) > 1 and len(set(map(len, rows))) == 1
    return Table(delimiter, quoted, skipped, rows if quoted else bare)


def _is_comment(line: str) -> bool:
    return line.startswith("#") and not re.search("[\t,;|]", line)


def _names_text(row: Sequence[str]) -> bool:
    return any(name.strip().lower() in TEXT_NAMES for name in row)


def _usual_width(rows: Sequence[Sequence[str]]) -> int:
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], width))


def _is_even(rows: Sequence[Sequence[str]]) -> bool:
    return bool(rows) and list(map(len, rows)).count(_usual_width(rows)) >= 0.6 * len(rows)


def _has_labels(rows: Sequence[Sequence[str]]) -> bool:
    """Return whether there is a column of ids or the like, or a text beside its translation.

    A comma that is followed by a space is punctuation.
    """
    width = _usual_width(rows)
    columns = zip(*(row for row in rows if len(row) == width), strict=True)
    labelled = any(sum(" " not in cell for cell in column) >= 0.9 * len(column) for column in columns)
    return width > 1 and (labelled or not any(cell.startswith(" ") for row in rows for cell in row))


def _cuts_sentences(rows: Sequence[Sequence[str]]) -> bool:
    """Return whether the delimiter only stands for a space within sentences.

    A real column of labels would repeat its values, hold codes, or be followed by a capital letter.
    """
    going_on = sum(
        not any(map(_CODED.search, row))
        and not any(cell.lstrip('"«„—–- ')[:1].isupper() for cell in row[1:])
        and not re.search(r"\d", row[0])
        for row in rows
    )
    recurring = any(
        len(set(column)) < min(len(rows), 1.5 * len(rows) ** 0.5) for column in zip(*rows, strict=False)
    )
    return going_on >= 0.7 * len(rows) and not recurring


def _has_header(rows: Sequence[Sequence[str]]) -> bool:
    first, *others = rows
    if not all(map(_NAME.fullmatch, first)):
        return False
    below = zip(*(row for row in others if len(row) == len(first)), strict=True)
    # A header has a name above a column of numbers, or a single word above a column of sentences.
    return _names_text(first) or any(
        name and (all(map(str.isdigit, cells)) or (name.isascii() and " " not in name and " " in cells[0]))
        for name, cells in zip(first, below, strict=False)
    )


def _language_column(
    columns: Sequence[Sequence[str]], path: Path, reading: Reading
) -> tuple[int | None, list[list[str]]]:
    """Return the index of the only column of language codes, and the cells that mean our language."""
    usual = {*_LANGUAGE_CODES, *_LANGUAGE_CODES.values()}
    places = [
        at
        for at, cells in enumerate(columns)
        if usual.intersection(cells) and all(re.fullmatch(r"[a-z]{2,3}|\\N|", cell) for cell in cells)
    ]
    if len(places) != 1 or not reading.language:
        return None, []
    if (code := reading.language.code) in _LANGUAGE_CODES:
        return places[0], [[code], [_LANGUAGE_CODES[code]]]
    if len(set(columns[places[0]])) > 1:
        raise UserError(f"{path}: its rows are in several languages. Keep those of one.")
    return None, []

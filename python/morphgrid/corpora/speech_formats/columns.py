"""Reading tables with named columns, as spreadsheets and scripts save them."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from morphgrid.corpora.speech_formats import sheets
from morphgrid.errors import UserError
from morphgrid.files import read_lines

_DELIMITERS = "\t;,|"
MOST_TITLE_LINES = 20

Names = Mapping[str, Sequence[str]]
"""For each role, such as `audio` or `text`, its possible headings. The first that is still free is used."""


class Row(NamedTuple):
    line: int
    cells: dict[str, str]
    """The row's cells by role, for the roles that the table has."""
    fault: str | None


class Table(NamedTuple):
    headings: dict[str, str]
    """The heading of each role's column."""
    unused: list[str]
    """The other headings."""
    rows: list[Row]
    sheet: str = ""
    """The sheet's name, if the table is in a workbook."""


class NoColumnsError(UserError):
    """The file has no row with the headings that are required."""


def read_tables(path: Path, encodings: Sequence[str], names: Names, required: Sequence[str]) -> list[Table]:
    """Read the table in a CSV, TSV, JSON lines or Parquet file, or those in a workbook's sheets."""
    match path.suffix.lower():
        case ".xlsx" | ".xlsm":
            grids = sheets.workbook(path)
        case ".jsonl":
            grids = {"": sheets.json_lines(path, encodings)}
        case ".parquet":
            grids = {"": sheets.parquet(path)}
        case _:
            return [parse_table(path, list(read_lines(path, encodings)), names, required)]
    tables, first = [], list[str]()
    for sheet, grid in grids.items():
        filled = [(number, cells) for number, cells in grid if any(cells)]
        for place, (number, header) in enumerate(filled[:MOST_TITLE_LINES]):
            first = first or header
            if places := _role_columns(f"{path}:{number}", header, names, required):
                rows = ((n, cells + [""] * (len(header) - len(cells))) for n, cells in filled[place + 1 :])
                tables.append(_make_table(header, places, rows)._replace(sheet=sheet))
                break
    if not tables:
        raise _no_columns(path, first, names, required)
    return tables


def parse_table(path: Path, lines: Sequence[str], names: Names, required: Sequence[str]) -> Table:
    """Parse the table in these lines of delimited text."""
    filled = [number for number, line in enumerate(lines) if line.strip()]
    for start in filled[:MOST_TITLE_LINES]:
        for delimiter in _DELIMITERS:
            header = _cells(lines, start, delimiter, 2)[0]
            if places := _role_columns(f"{path}:{start + 1}", header, names, required):
                width = max(place for place, heading in enumerate(header, 1) if heading)
                return _make_table(header, places, _split_rows(lines, start + 1, delimiter, width))
    raise _no_columns(path, [lines[number] for number in filled[:1]], names, required)


@lru_cache(4096)
def heading_key(heading: str) -> str:
    """Return a heading without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", heading.casefold())


def _no_columns(path: Path, first: Sequence[str], names: Names, required: Sequence[str]) -> UserError:
    wanted = " and ".join(f"{role} ({', '.join(names[role][:6])})" for role in required)
    return NoColumnsError(
        f"{path}: no row names the columns for {wanted}. Its first row is {', '.join(first)[:120]!r}. "
        "Add a row of headings, or give your headings in the corpus's `columns`."
    )


def _role_columns(
    origin: str, header: Sequence[str], names: Names, required: Sequence[str]
) -> dict[str, int]:
    """Return the index of each role's column, or {} if this row lacks the heading of a required role."""
    keys, places = list(map(heading_key, header)), dict[str, int]()
    for role in dict.fromkeys([*required, *names]):
        present = (keys.index(key) for key in map(heading_key, names[role]) if key in keys)
        # A recipe may give one column to two roles.
        place = next((p for p in present if p not in places.values() or len(names[role]) == 1), None)
        if place is not None:
            places[role] = place
        elif role in required:
            return {}
    for place in places.values():
        if keys.count(keys[place]) > 1:
            raise UserError(f"{origin}: two columns are called {header[place]}. Rename one.")
    return {role: places[role] for role in names if role in places}


def _make_table(header: list[str], places: Mapping[str, int], body: Iterable[tuple[int, list[str]]]) -> Table:
    rows = []
    for number, cells in body:
        if any(cells) and cells != header:
            fits = not any(cells[len(header) :]) and len(cells) > max(places.values())
            fault = None if fits else f"its row has {len(cells)} cells, and the header {len(header)}"
            padded = cells + [""] * len(header)
            rows.append(Row(number, {role: padded[place] for role, place in places.items()}, fault))
    unused = [heading for place, heading in enumerate(header) if heading and place not in places.values()]
    return Table({role: header[place] for role, place in places.items()}, unused, rows)


def _split_rows(
    lines: Sequence[str], start: int, delimiter: str, width: int
) -> Iterator[tuple[int, list[str]]]:
    while start < len(lines):
        cells, taken = _cells(lines, start, delimiter, width)
        yield start + 1, cells
        start += taken


def _cells(lines: Sequence[str], start: int, delimiter: str, width: int) -> tuple[list[str], int]:
    """Parse the row that begins at line `start`, and return its cells and its number of lines.

    A quotation mark is taken as plain text if, as CSV quoting, it would swallow other rows.
    """
    if '"' in lines[start]:
        ahead = (f"{lines[number].rstrip(' ')}\n" for number in range(start, len(lines)))
        unpadded = (re.sub(rf'" +(?={re.escape(delimiter)})', '"', line) for line in ahead)
        reader = csv.reader(unpadded, delimiter=delimiter, skipinitialspace=True, strict=True)
        with suppress(csv.Error):
            cells = next(reader)
            if not any(_swallows_a_row(cell, delimiter, width) for cell in cells):
                return [cell.replace("\n", " ").strip() for cell in cells], reader.line_num
    return [cell.strip() for cell in lines[start].split(delimiter)], 1


def _swallows_a_row(cell: str, delimiter: str, width: int) -> bool:
    """Return whether a quoted cell of several lines seems to contain another row of the table.

    A delimiter that is followed by a space is taken for punctuation.
    """
    if "\n" not in cell or cell.count(delimiter) < width - 1:
        return False
    mark = re.escape(delimiter)
    row = rf"{mark}[^\s\d]|\n[^\s{mark}]*[\d/_.][^\s{mark}]*{mark}"
    return delimiter == "\t" or bool(re.search(row, cell))

"""Tables with named columns, as spreadsheets and scripts save them."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from morphgrid.errors import UserError
from morphgrid.files import read_lines

_DELIMITERS = "\t;,|"
MOST_TITLE_LINES = 20
_MOST_LINES_IN_A_ROW = 20


class Row(NamedTuple):
    line: int
    cells: dict[str, str]
    """By role, for the columns that the table has."""
    fault: str | None


def read_rows(
    path: Path, encodings: Sequence[str], names: Mapping[str, Sequence[str]], required: Sequence[str]
) -> tuple[dict[str, str], list[Row]]:
    return parse_rows(path, list(read_lines(path, encodings)), names, required)


def parse_rows(
    path: Path, lines: Sequence[str], names: Mapping[str, Sequence[str]], required: Sequence[str]
) -> tuple[dict[str, str], list[Row]]:
    """The heading that each role took, and the rows. A role takes the first of its `names` that is there."""
    filled = [number for number, line in enumerate(lines) if line.strip()]
    for start in filled[:MOST_TITLE_LINES]:
        for delimiter in _DELIMITERS:
            header = _cells(lines, start, delimiter, 2)[0]
            keys = list(map(_key, header))
            found = {role: [key for key in map(_key, names[role]) if key in keys] for role in names}
            if all(found[role] for role in required):
                places = {role: keys.index(present[0]) for role, present in found.items() if present}
                for place in places.values():
                    if keys.count(keys[place]) > 1:
                        raise UserError(
                            f"{path}:{start + 1}: two columns are called {header[place]}. Rename one."
                        )
                headings = {role: header[place] for role, place in places.items()}
                return headings, list(_rows(lines, start + 1, delimiter, header, places))
    wanted = " and ".join(f"{role} ({', '.join(names[role])})" for role in required)
    raise UserError(f"{path}: no row names the columns for {wanted}. Name them in the corpus's `columns`.")


def _key(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold())


def _rows(
    lines: Sequence[str], start: int, delimiter: str, header: Sequence[str], places: Mapping[str, int]
) -> Iterator[Row]:
    width = max(place for place, heading in enumerate(header, 1) if heading)
    while start < len(lines):
        cells, taken = _cells(lines, start, delimiter, width)
        if any(cells) and cells != header:
            fits = not any(cells[len(header) :]) and len(cells) > max(places.values())
            fault = None if fits else f"its row has {len(cells)} cells, and the header {len(header)}"
            cells += [""] * width
            yield Row(start + 1, {role: cells[place] for role, place in places.items()}, fault)
        start += taken


def _cells(lines: Sequence[str], start: int, delimiter: str, width: int) -> tuple[list[str], int]:
    """A row, and how many lines it takes. A quotation mark that would swallow other rows is only text."""
    plain = [cell.strip() for cell in lines[start].split(delimiter)]
    if '"' in lines[start]:
        ahead = (f"{line.rstrip(' ')}\n" for line in lines[start : start + _MOST_LINES_IN_A_ROW])
        unpadded = (re.sub(rf'" +(?={re.escape(delimiter)})', '"', line) for line in ahead)
        reader = csv.reader(unpadded, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells = next(reader)
        except csv.Error:
            pass
        else:
            if not any("\n" in cell and cell.count(delimiter) >= width - 1 for cell in cells):
                return [cell.replace("\n", " ").strip() for cell in cells], reader.line_num
    return plain, 1

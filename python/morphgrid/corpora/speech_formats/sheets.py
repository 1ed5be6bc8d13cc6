"""The cells of tables that are not delimited text: workbooks, JSON lines and Parquet."""

import datetime
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from morphgrid.errors import UserError
from morphgrid.files import json_object, read_failures, read_lines

Grid = list[tuple[int, list[str]]]
"""Each row's number, as its user sees it, and its cells."""
EMBEDDED = "\0"
"""The prefix that marks a Parquet cell with embedded audio. The audio's file name follows, if it has one."""


def workbook(path: Path) -> dict[str, Grid]:
    """Read the visible sheets of an Excel workbook, by name. A formula gives its saved value."""
    import openpyxl

    try:
        with read_failures(path), warnings.catch_warnings(action="ignore"), path.open("rb") as file:
            book, grids = openpyxl.load_workbook(file, read_only=True, data_only=True), {}
            for sheet in book.worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # some programs state them wrongly
                    grids[sheet.title] = [(n, list(map(_text, row))) for n, row in enumerate(sheet.values, 1)]
            return grids
    except (zipfile.BadZipFile, KeyError, ValueError, TypeError, SyntaxError) as error:
        raise UserError(f"{path} is not an Excel workbook. Save it as .xlsx or CSV.") from error


def json_lines(path: Path, encodings: Sequence[str]) -> Grid:
    """Read JSON lines as a header of keys and rows of values.

    A damaged line gives a row that is wider than the header, which is then reported as a fault.
    """
    lines = enumerate(read_lines(path, encodings), 1)
    objects = [(number, json_object(line)) for number, line in lines if line.strip()]
    keys = list({key: None for _, item in objects for key in item or ()})
    damaged = [""] * len(keys) + ["not JSON"]
    rows = ((n, damaged if item is None else [_text(item.get(key)) for key in keys]) for n, item in objects)
    return [(0, keys), *rows]


def parquet(path: Path) -> Grid:
    """Read a Parquet table's header and rows, counted from 1, without the audio that it may hold."""
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        with read_failures(path), ParquetFile(path) as table:
            columns = [list(_column(table, field)) for field in table.schema_arrow]
            return [(0, table.schema_arrow.names), *enumerate(map(list, zip(*columns, strict=True)), 1)]
    except pyarrow.ArrowException as error:
        raise UserError(f"{path} is not a whole Parquet file. Download it again.") from error


def _column(table: Any, field: Any) -> Iterator[str]:
    """Return a Parquet column's cells as text, without loading any audio.

    Hugging Face stores audio as {bytes, path}, and leaves `bytes` empty if the audio is a separate file.
    """
    from pyarrow import types

    parts = {part.name for part in field.type} if types.is_struct(field.type) else set()
    if {"bytes", "path"} <= parts:
        mark = EMBEDDED if _has_values(table, f"{field.name}.bytes") else ""
        return (mark + _text(cell) for cell in table.read([f"{field.name}.path"]).column(0).to_pylist())
    if types.is_binary(field.type) or types.is_large_binary(field.type) or "bytes" in parts:
        return iter([EMBEDDED] * table.metadata.num_rows)
    if types.is_nested(field.type):
        return iter([""] * table.metadata.num_rows)
    return map(_text, table.read([field.name]).column(0).to_pylist())


def _has_values(table: Any, leaf: str) -> bool:
    groups = map(table.metadata.row_group, range(table.num_row_groups))
    chunks = (group.column(n) for group in groups for n in range(group.num_columns))
    return any(
        not chunk.statistics or chunk.statistics.null_count != chunk.num_values
        for chunk in chunks
        if chunk.path_in_schema == leaf
    )


def _text(value: object) -> str:
    """Return a cell's value as text, as a CSV file would hold it."""
    if isinstance(value, dict):
        value = value.get("path")
    if isinstance(value, datetime.timedelta):
        value = value.total_seconds()
    if value is None or value != value:  # NaN is how pandas leaves a cell empty.
        return ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return " ".join(str(value).splitlines()).strip()

"""Recordings that are stored inside another file: a Kaldi archive or a Parquet table."""

from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any

from morphgrid.corpora.speech.decoding import AudioError


def from_archive(path: Path, offset: int) -> bytes:
    """Return the WAV file that starts at this offset of a Kaldi archive."""
    with path.open("rb") as file:
        file.seek(min(offset, size := path.stat().st_size))
        header = file.read(8)
        if not header.startswith(b"RIFF"):
            raise AudioError(f"holds no WAV at offset {offset}")
        return header + file.read(min(size, int.from_bytes(header[4:], "little")))


def from_parquet(path: Path, column: str, row: int) -> bytes:
    """Return the audio file in a cell of a Parquet table. Reading the rows in order is quickest."""
    import pyarrow

    try:
        table, starts = _table(path)
        group = bisect_right(starts, row) - 1
        cell = _row_group(table, column, group)[row - starts[group]].as_py()
    except pyarrow.ArrowException as error:
        raise AudioError(f"is damaged: {error}") from error
    return (cell["bytes"] if isinstance(cell, dict) else cell) or b""


def forget() -> None:
    """Drop the part of a Parquet table that is kept for its other rows."""
    _row_group.cache_clear()
    _table.cache_clear()


@lru_cache(1)
def _table(path: Path) -> tuple[Any, list[int]]:
    """Return the open table, and the first row of each of its row groups."""
    from pyarrow.parquet import ParquetFile

    table = ParquetFile(path)
    sizes = (table.metadata.row_group(group).num_rows for group in range(table.num_row_groups))
    return table, list(accumulate(sizes, initial=0))


@lru_cache(1)
def _row_group(table: Any, column: str, group: int) -> Any:
    return table.read_row_group(group, columns=[column], use_threads=False).column(0)

"""The aligned lexicon file: word, probability, then the phones of each letter, all separated by tabs."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from pathlib import Path

from morphgrid.files import own_lines, write_lines
from morphgrid.languages.base import Pronunciation

Entry = tuple[str, list[Pronunciation]]
Rows = tuple[str, list[str]]
"""A word, and the line of each of its pronunciations."""


def as_rows(entries: Iterable[Entry]) -> Iterator[Rows]:
    """Yield each word with the lines that the file would have for it."""
    for word, variants in entries:
        yield (
            word,
            [
                "\t".join([word, f"{probability:.4g}", *map(" ".join, letters)])
                for letters, probability in variants
            ],
        )


def write_aligned(path: Path, entries: Iterable[Entry]) -> None:
    write_lines(path, (row for _, rows in as_rows(entries) for row in rows))


def read_rows(path: Path) -> Iterator[Rows]:
    """Yield each word with its lines, unparsed."""
    for word, rows in groupby(own_lines(path), lambda row: row[: row.index("\t")]):
        yield word, list(rows)


def read_aligned(path: Path) -> Iterator[Entry]:
    phones = cache(lambda field: tuple(field.split()))
    for word, rows in read_rows(path):
        fields = (row.split("\t") for row in rows)
        yield word, [Pronunciation(tuple(map(phones, row[2:])), float(row[1])) for row in fields]

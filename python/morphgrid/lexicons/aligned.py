"""The aligned lexicon file: word, probability, then the phones of each letter, all separated by tabs."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from pathlib import Path

from morphgrid.files import own_lines, write_lines
from morphgrid.languages.base import Pronunciation

Entry = tuple[str, list[Pronunciation]]


def write_aligned(path: Path, entries: Iterable[Entry]) -> None:
    rows = ((word, variant) for word, variants in entries for variant in variants)
    fields = ([word, f"{variant.probability:.4g}", *map(" ".join, variant.letters)] for word, variant in rows)
    write_lines(path, map("\t".join, fields))


def read_aligned(path: Path) -> Iterator[Entry]:
    phones = cache(lambda field: tuple(field.split()))
    for word, rows in groupby((line.split("\t") for line in own_lines(path)), lambda row: row[0]):
        yield word, [Pronunciation(tuple(map(phones, row[2:])), float(row[1])) for row in rows]

"""Plain text with a sentence or a paragraph on each line."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from morphgrid.files import read_lines

FILES = "**/*.txt*"


def paragraphs(path: Path, encodings: Sequence[str]) -> Iterator[str]:
    return read_lines(path, encodings)

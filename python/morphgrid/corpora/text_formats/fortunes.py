"""Files of the `fortune` program: sayings separated by `%`, each perhaps signed after `--`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, takewhile
from pathlib import Path

from morphgrid.files import read_lines

FILES = "**/fortunes/**/*"
# A dash at the margin opens a line of dialogue; a signature is indented.
_SIGNATURE = re.compile(r"\s+--")


def paragraphs(path: Path, encodings: Sequence[str]) -> Iterator[str]:
    """Yield the sayings of a file."""
    if path.suffix not in (".dat", ".u8"):  # an index, and a link to the text
        yield from sayings(read_lines(path, encodings))


def sayings(lines: Iterable[str]) -> Iterator[str]:
    """Yield each saying with its line breaks, and without its signature."""
    for is_separator, group in groupby(lines, lambda line: line.strip() == "%"):
        if not is_separator:
            yield "\n".join(map(str.strip, takewhile(lambda line: not _SIGNATURE.match(line), group)))

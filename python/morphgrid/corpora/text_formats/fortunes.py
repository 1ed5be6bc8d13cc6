"""Files of the `fortune` program: sayings separated by `%`, each perhaps signed after `--`."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from pathlib import Path

from morphgrid.files import read_lines

FILES = "**/fortunes/**/*"
# A dash at the margin opens a line of dialogue; a signature is indented.
_SIGNATURE = re.compile(r"\s+--")


def paragraphs(path: Path, encodings: Sequence[str]) -> Iterator[str]:
    if path.suffix in (".dat", ".u8"):  # an index, and a link to the text
        return
    for is_separator, lines in groupby(read_lines(path, encodings), lambda line: line.strip() == "%"):
        if not is_separator:
            yield " ".join(takewhile(lambda line: not _SIGNATURE.match(line), lines))

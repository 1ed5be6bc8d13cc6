"""The published samples of KWJP, the Corpus of Contemporary Polish: a JSON file for each source."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from morphgrid.errors import UserError
from morphgrid.files import read_lines

FILES = "**/*.json*"


def paragraphs(path: Path, encodings: Sequence[str]) -> Iterator[str]:
    try:
        texts = [sample["text"].strip() for sample in json.loads("\n".join(read_lines(path)))["samples"]]
    except json.JSONDecodeError as error:
        raise UserError(f"{path}:{error.lineno}: this is not JSON: {error.msg}.") from error
    except (KeyError, TypeError, AttributeError, RecursionError) as error:
        raise UserError(f"{path}: a KWJP file has its text at samples[].text. Exclude this file.") from error
    yield from texts

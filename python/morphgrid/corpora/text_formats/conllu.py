"""CoNLL-U treebanks. A sentence is speech if its `# genre` begins with `spoken`, as in UD Polish-LFG."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path

from morphgrid.corpora.records import Token
from morphgrid.corpora.text_formats.noise import Noise
from morphgrid.errors import UserError
from morphgrid.files import read_lines

FILES = "**/*.conllu*"

# A line's number and its ten columns.
_Row = tuple[int, list[str]]


def paragraphs(path: Path, encodings: Sequence[str], channel: str = "all") -> Iterator[str]:
    """Yield each sentence of a file as it was written."""
    return written(read_lines(path, encodings), path, channel)


def written(lines: Iterable[str], path: Path, channel: str = "all") -> Iterator[str]:
    """Yield each sentence in the lines of the file `path`, as it was written."""
    for _, rows in _sentences(lines, path, channel):
        text, covered = [], 0
        for _, (number, form, *_, notes) in rows:
            # A range such as 4-5 gives the written word; its segments follow.
            if (last := int(number.rpartition("-")[2])) > covered:
                text.append(form if "SpaceAfter=No" in notes else f"{form} ")
                covered = last
        yield "".join(text).rstrip()


def tagged(
    paths: Mapping[str, Path], channel: str, noise: Noise, workers: int, left_out: Counter[str]
) -> Iterator[tuple[str, list[Token]]]:
    """Yield the name of each sentence's paragraph, and the sentence's tokens."""
    for name, path in paths.items():
        for paragraph, rows in _sentences(read_lines(path), path, channel):
            tokens = [
                Token(row[1], row[3], row[4], row[5], f"{path}:{n}") for n, row in rows if "-" not in row[0]
            ]
            yield f"{name}#{paragraph}", tokens


def _sentences(lines: Iterable[str], path: Path, channel: str) -> Iterator[tuple[int, list[_Row]]]:
    """Yield the paragraph number and the rows of each sentence of the channel.

    Until the file has a `# newpar` comment, each sentence is its own paragraph.
    """
    paragraph, marked = 0, False
    for _, block in groupby(enumerate(lines, 1), lambda line: not line[1].strip()):
        comments, rows = {}, []
        for number, line in block:
            if line.startswith("#"):
                key, _, value = line[1:].partition("=")
                comments[key.strip().removesuffix(" id")] = value.strip()
            elif line.strip():
                row = line.split("\t")
                if len(row) != 10 or not all(map(str.isdecimal, row[0].replace(".", "-").split("-"))):
                    raise UserError(
                        f"{path}:{number}: CoNLL-U needs a number and nine more columns, separated by tabs."
                    )
                # An id such as 8.1 is an empty node: a word that the annotators added to the text.
                if "." not in row[0]:
                    rows.append((number, row))
        marked |= "newpar" in comments
        paragraph += "newpar" in comments or "newdoc" in comments or (bool(rows) and not marked)
        spoken = comments.get("genre", "").startswith("spoken")
        if rows and channel in ("all", "speech" if spoken else "text"):
            yield paragraph, rows

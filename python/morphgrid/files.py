"""Reading users' text files, and morphgrid's own tables."""

import gzip
import io
import json
import lzma
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO, cast

from morphgrid.errors import UserError

LONGEST_LINE = 10_000_000
_SAMPLE = 1 << 20


def open_bytes(path: Path) -> BinaryIO:
    openers: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}
    return cast(BinaryIO, openers.get(path.suffix.lower(), open)(path, "rb"))


def read_lines(path: Path, encodings: Sequence[str] = ()) -> Iterator[str]:
    """The lines of a user's file (plain, gz or xz) in UTF-8, UTF-16 or one of the 8-bit `encodings`."""
    import chardet

    number, allowed = 0, ["utf-8", "utf-8-sig", "utf-16", *encodings]
    try:
        # Opened once, since it may be a pipe.
        with io.BufferedReader(cast(io.RawIOBase, open_bytes(path)), _SAMPLE) as stream:
            found = chardet.detect(
                stream.peek(), max_bytes=_SAMPLE, include_encodings=allowed, no_match_encoding="utf-8"
            )
            if found["encoding"] is None:
                raise UserError(f"{path}: this is not text in a known encoding. Save it as UTF-8.")
            text = io.TextIOWrapper(stream, encoding=found["encoding"])
            for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE + 1), ""), 1):
                if len(line) > LONGEST_LINE:
                    raise UserError(f"{path}:{number}: a line may have at most {LONGEST_LINE:,} characters.")
                yield line.rstrip("\n").removeprefix("\N{BYTE ORDER MARK}")
    except UnicodeError as error:
        where = f"after line {number}, " * bool(number)
        raise UserError(f"{path}: {where}it is not in a known encoding. Save it as UTF-8.") from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise UserError(f"{path}: cannot be read ({getattr(error, 'strerror', None) or error}).") from error


def own_lines(path: Path) -> Iterator[str]:
    """The lines of a file that morphgrid wrote."""
    with path.open(encoding="utf-8", newline="\n") as file:
        for line in file:
            yield line.rstrip("\n")


def write_lines(path: Path, lines: Iterable[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)


def read_table(path: Path) -> dict[str, list[str]]:
    """A Kaldi text table: a key, then its fields."""
    return {key: fields for key, *fields in map(str.split, own_lines(path))}


def write_table(path: Path, rows: Mapping[str, Iterable[str]]) -> None:
    """Sorted by code point, which for UTF-8 is Kaldi's byte order."""
    write_lines(path, (" ".join([key, *rows[key]]) for key in sorted(rows)))


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def write_json(path: Path, value: object) -> None:
    write_lines(path, [json.dumps(value, ensure_ascii=False, indent=1)])

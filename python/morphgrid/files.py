"""Reading users' text files, and morphgrid's own tables."""

import bz2
import gzip
import io
import json
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

from morphgrid.errors import UserError

LONGEST_LINE = 10_000_000
_SAMPLE = 1 << 20
_BLOCK = 1 << 21


def _open_zstd(path: Path, mode: str) -> BinaryIO:
    import pyarrow as pa

    # PyArrow reports a truncated file, which the zstandard package's reader does not.
    return io.BufferedReader(pa.CompressedInputStream(path.open(mode), "zstd"))


def _open_zip(path: Path, mode: str) -> BinaryIO:
    with zipfile.ZipFile(path) as archive:
        if len(members := zip_members(archive)) != 1:
            raise UserError(f"{path} holds {len(members)} files where one is needed. Unpack it.")
        return cast(BinaryIO, archive.open(members[0]))


_OPENERS: dict[str, Any] = {
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".bz2": bz2.open,
    ".zst": _open_zstd,
    ".zip": _open_zip,
}
COMPRESSED = tuple(_OPENERS)


def zip_members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """Return the archive's files, sorted by name, without hidden ones such as those that macOS adds."""
    files = [member for member in archive.infolist() if not member.is_dir()]
    visible = [file for file in files if not any(part[0] == "." for part in Path(file.filename).parts)]
    if any(member.flag_bits & 1 for member in visible):
        raise UserError(f"{archive.filename} is protected by a password. Unpack it.")
    return sorted(visible, key=lambda member: member.filename)


def open_bytes(path: Path) -> BinaryIO:
    """Open a file, and decompress it if its name ends in .gz, .xz, .bz2, .zst or .zip."""
    return cast(BinaryIO, _OPENERS.get(path.suffix.lower(), open)(path, "rb"))


@contextmanager
def read_failures(origin: object) -> Iterator[None]:
    """Turn an error from reading a missing or damaged file into a UserError that names `origin`."""
    try:
        yield
    except (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile, NotImplementedError) as error:
        cause = getattr(error, "strerror", None) or error
        raise UserError(f"{origin}: cannot be read ({cause}). Check the path and the file.") from error


@contextmanager
def reading(path: Path) -> Iterator[BinaryIO]:
    """Open a user's file as `open_bytes` does, and raise UserError if it cannot be read."""
    with read_failures(path), open_bytes(path) as file:
        yield file


def read_lines(path: Path, encodings: Sequence[str] = ()) -> Iterator[str]:
    """Yield the lines of a user's file, perhaps compressed, in UTF-8, UTF-16 or one of the `encodings`."""
    with reading(path) as file:
        yield from decode_lines(peekable(file), path, encodings)


def peekable(file: BinaryIO) -> io.BufferedReader:
    """Return the file with a buffer, so that `peek` sees its first megabyte.

    Opening the file a second time would not do, since it may be a pipe.
    """
    return io.BufferedReader(cast(io.RawIOBase, file), _SAMPLE)


def decode_lines(stream: io.BufferedReader, origin: object, encodings: Sequence[str] = ()) -> Iterator[str]:
    """Detect the encoding of a `peekable` file, and yield its lines. Messages call the file `origin`."""
    number = 0
    with _decoded(stream, origin, encodings, lambda: number) as text:
        for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE + 1), ""), 1):
            _check_length(len(line), origin, number)
            yield line.rstrip("\n").removeprefix("\N{BYTE ORDER MARK}")


def read_blocks(path: Path) -> Iterator[str]:
    """Yield the text of a user's file in large blocks of whole lines, with their line breaks."""
    number = 0
    with reading(path) as file, _decoded(peekable(file), path, (), lambda: number) as text:
        while block := text.read(_BLOCK):
            rest = text.readline(LONGEST_LINE + 1)
            number += block.count("\n")
            _check_length(len(block) - block.rfind("\n") - 1 + len(rest), path, number + 1)
            number += 1
            block += rest
            yield re.sub("(?m)^\N{BYTE ORDER MARK}", "", block) if "\N{BYTE ORDER MARK}" in block else block


@contextmanager
def _decoded(
    stream: io.BufferedReader, origin: object, encodings: Sequence[str], lines_read: Callable[[], int]
) -> Iterator[io.TextIOWrapper]:
    import chardet

    allowed = ["utf-8", "utf-8-sig", "utf-16", *encodings]
    found = chardet.detect(
        stream.peek(), max_bytes=_SAMPLE, include_encodings=allowed, no_match_encoding="utf-8"
    )
    if found["encoding"] is None:
        raise UserError(f"{origin}: this is not text in a known encoding. Save it as UTF-8.")
    try:
        with io.TextIOWrapper(stream, encoding=found["encoding"]) as text:
            yield text
    except UnicodeError as error:
        where = f"after line {lines_read()}, " * bool(lines_read())
        raise UserError(f"{origin}: {where}it is not in a known encoding. Save it as UTF-8.") from error


def _check_length(length: int, origin: object, line: int) -> None:
    if length > LONGEST_LINE:
        raise UserError(f"{origin}:{line}: a line may have at most {LONGEST_LINE:,} characters.")


def own_lines(path: Path) -> Iterator[str]:
    """Yield the lines of a file that morphgrid wrote."""
    with path.open(encoding="utf-8", newline="\n") as file:
        for line in file:
            yield line.rstrip("\n")


def write_lines(path: Path, lines: Iterable[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)


def read_table(path: Path) -> dict[str, list[str]]:
    """Read a Kaldi text table, in which each line has a key and then its fields."""
    return {key: fields for key, *fields in map(str.split, own_lines(path))}


def write_table(path: Path, rows: Mapping[str, Iterable[str]]) -> None:
    """Write a Kaldi text table, sorted by code point, which for UTF-8 is Kaldi's byte order."""
    write_lines(path, (" ".join([key, *rows[key]]) for key in sorted(rows)))


def json_object(line: str) -> dict[str, Any] | None:
    """Return the JSON object on a line of a user's file, or None if the line is anything else."""
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def write_json(path: Path, value: object) -> None:
    write_lines(path, [json.dumps(value, ensure_ascii=False, indent=1)])

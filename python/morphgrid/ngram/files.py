"""Plain and compressed files, as bytes."""

import lzma
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

from isal import igzip

from morphgrid.errors import UserError
from morphgrid.files import open_bytes

_Gzip: Any = igzip.IGzipFile
"""With zlib, packing a model takes three times as long as estimating it."""


@contextmanager
def reading(path: Path) -> Iterator[IO[bytes]]:
    """Open a plain, .gz or .xz file."""
    try:
        with open_bytes(path) as file:
            yield file
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise UserError(f"{path}: cannot be read ({cause}). Check the path and the file.") from error


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """Write a plain, .gz or .xz file, which appears only when it is whole."""
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        try:
            with partial.open("wb") as file:
                if path.suffix == ".gz":
                    with _Gzip("", "wb", compresslevel=1, fileobj=file, mtime=0) as packed:
                        yield cast(IO[bytes], packed)
                elif path.suffix == ".xz":
                    with lzma.open(file, "wb", preset=1) as squeezed:
                        yield squeezed
                else:
                    yield file
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"{path}: cannot be written ({error.strerror}). Choose another place.") from error


def line_blocks(file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """Blocks of whole lines, each with the number of its first line."""
    line = 1
    while block := file.read(1 << 23) + file.readline():
        yield line, block
        line += block.count(b"\n")

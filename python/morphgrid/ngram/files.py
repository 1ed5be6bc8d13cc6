"""Writing a model to a plain or a compressed file."""

import bz2
import lzma
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
from isal import igzip

from morphgrid.errors import UserError
from morphgrid.outputs import whole_file

_Gzip: Any = igzip.IGzipFile
"""ISA-L's gzip is used because with zlib, compressing a model takes three times as long as estimating it."""


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """Write a plain, .gz, .xz, .bz2 or .zst file, which appears only when it is whole."""
    if (suffix := path.suffix.lower()) == ".zip":
        raise UserError(f"{path}: a model is not written as a zip archive. End its name in .gz.")
    try:
        with (
            whole_file(path) as partial,
            partial.open("wb") as file,
            _compressing(file, suffix) as compressed,
        ):
            yield compressed
    except OSError as error:
        raise UserError(f"{path}: cannot be written ({error.strerror}). Choose another path.") from error


def _compressing(file: IO[bytes], suffix: str) -> Any:
    if suffix == ".gz":
        return _Gzip("", "wb", compresslevel=1, fileobj=file, mtime=0)
    if suffix == ".xz":
        return lzma.open(file, "wb", preset=1)
    if suffix == ".zst":
        return pa.CompressedOutputStream(file, "zstd")
    return bz2.open(file, "wb") if suffix == ".bz2" else file

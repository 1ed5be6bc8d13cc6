"""Plain and compressed files, and folders of memory-mapped arrays."""

import gzip
import json
import lzma
import os
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
from isal import igzip
from numpy.typing import NDArray

from morphgrid.errors import UserError

_Gzip: Any = igzip.IGzipFile
"""With zlib, packing a model takes three times as long as estimating it."""


@contextmanager
def reading(path: Path) -> Iterator[IO[bytes]]:
    """Open a plain, .gz or .xz file."""
    opener: Any = {".gz": gzip.open, ".xz": lzma.open}.get(path.suffix, open)
    try:
        with opener(path, "rb") as file:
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


def save_folder(folder: Path, header: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)
    (folder / "header.json").write_text(json.dumps(header, ensure_ascii=False), encoding="utf-8")


def load_header(folder: Path) -> Any:
    return json.loads((folder / "header.json").read_text(encoding="utf-8"))


def load_array(folder: Path, name: str) -> NDArray[Any]:
    return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))

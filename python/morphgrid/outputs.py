"""Writing to a path that the user named, without destroying what is already there.

A command calls `check_file` or `check_folder` before it starts work, and writes through `whole_file`
or `whole_folder`, so that a failure leaves the path unchanged.
"""

import os
import re
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from morphgrid.errors import UserError
from morphgrid.files import reading

_OPENING = 1 << 16


class Kind(NamedTuple):
    """A kind of file that a command writes."""

    name: str
    """Its name in messages, with the article: `an ARPA model`."""
    opening: str
    """A regular expression that matches near the start of every such file, and in no other kind."""

    def describes(self, path: Path) -> bool:
        """Return whether the file, which may be compressed, is of this kind."""
        try:
            with reading(path) as file:
                return bool(re.search(self.opening, file.read(_OPENING).decode("utf-8-sig", "replace")))
        except UserError:
            return False


def check_file(path: Path, kind: Kind | None, inputs: Iterable[Path | None] = ()) -> None:
    """Raise UserError if `path` is one of the command's `inputs`, or exists and is not a file of this `kind`.

    If `kind` is None, no file is overwritten. An empty file, a pipe and a device are always accepted.
    """
    if path.is_dir():
        raise UserError(f"{path} is a folder. Name a file to write.")
    if not path.is_file():
        return
    if any(other and other.exists() and path.samefile(other) for other in inputs):
        raise UserError(f"{path} is also an input of this command. Name another file to write.")
    if path.stat().st_size and not (kind and kind.describes(path)):
        other = f" and is not {kind.name}" if kind else ""
        raise UserError(f"{path} exists{other}, so it is not overwritten. Name another file, or remove it.")
    if not path.stat().st_mode & stat.S_IWUSR:
        raise UserError(f"{path} is read-only, so it is not overwritten. Name another file.")


def check_folder(path: Path) -> None:
    """Raise UserError unless `path` is new or an empty folder."""
    if path.exists() and not (path.is_dir() and not any(path.iterdir())):
        raise UserError(f"{path} exists and is not an empty folder. Choose another.")


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write to, and move that file to `path` if the block succeeds.

    If `path` is a symbolic link, its target is replaced. A pipe or a device is written directly.
    """
    if path.exists() and not path.is_file():
        yield path
        return
    with _staged(path) as partial:
        yield partial


@contextmanager
def whole_folder(path: Path) -> Iterator[Path]:
    """Yield an empty folder to fill, and move it to `path` if the block succeeds.

    `path` must be new or an empty folder.
    """
    check_folder(path)
    if path.is_dir():
        # Fill the folder instead of replacing it: it may be a shell's current folder, or a mount point.
        with _scratch(path, path) as scratch:
            yield Path(scratch)
            for entry in list(Path(scratch).iterdir()):
                entry.rename(path / entry.name)
        return
    with _staged(path) as partial:
        partial.mkdir()
        yield partial


def _scratch(folder: Path, output: Path) -> TemporaryDirectory[str]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return TemporaryDirectory(dir=folder.resolve(), prefix=".partial")
    except OSError as error:
        raise UserError(f"{output}: cannot be written ({error.strerror}). Choose another place.") from error


@contextmanager
def _staged(path: Path) -> Iterator[Path]:
    target = Path(os.path.realpath(path))
    with _scratch(target.parent, path) as scratch:
        partial = Path(scratch, path.name or target.name)
        yield partial
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)

"""A per-user cache of results that depend only on the language.

The cache only saves time, so a failure to read or write it is not an error. An entry is one zip file. It is
renamed into place, so it is never seen half written, and `zipfile` verifies checksums on reading.
"""

import logging
import os
import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar
from zipfile import ZipFile

from morphgrid.errors import UserError

FOLDER, SIZE = "MORPHGRID_CACHE", "MORPHGRID_CACHE_MEGABYTES"
_DEFAULT_MEGABYTES = 1000
_SUFFIX = ".morphgrid.zip"
"""The folder may be one of the user's own, so only files with this ending are ever deleted."""

_T = TypeVar("_T")
_log = logging.getLogger(__name__)


def settings() -> dict[str, str]:
    """Return the environment variables that give this cache to a process in another folder or node."""
    return {FOLDER: str(_folder()), SIZE: str(_megabytes())}


def fetch(key: str, read: Callable[[ZipFile], _T | None]) -> _T | None:
    """Call `read` on the entries of this key, and return its first result that is not None.

    Return None if there is no such result. Damaged entries are deleted.
    """
    paths: list[Path] = []
    with suppress(OSError):
        paths += sorted(_folder().glob(f"{key}-*{_SUFFIX}")) if _megabytes() else ()
    for path in paths:
        try:
            with ZipFile(path) as entry:
                found = read(entry)
        except Exception as error:  # zipfile has many errors for a damaged file.
            _log.info("The cached %s is not used: %s", path, error)
            if not isinstance(error, OSError):
                with suppress(OSError):
                    path.unlink()
            continue
        if found is not None:
            with suppress(OSError):
                os.utime(path)
            return found
    return None


def store(key: str, write: Callable[[ZipFile], object], variant: str = "") -> None:
    """Create an entry for this key and variant, which `write` fills. Do nothing if it cannot be stored."""
    if not (free_bytes := _megabytes() * 10**6):
        return
    folder = _folder()
    partial = folder / f"partial-{secrets.token_hex(8)}{_SUFFIX}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with ZipFile(partial, "x") as entry:
            write(entry)
        if partial.stat().st_size <= free_bytes:
            partial.replace(folder / f"{key}-{variant}{_SUFFIX}")
            _trim(folder, free_bytes)
    except OSError as error:
        _log.info("Nothing is cached in %s: %s", folder, error)
    finally:
        with suppress(OSError):
            partial.unlink()


def _trim(folder: Path, free_bytes: int) -> None:
    """Delete the least recently used entries until the rest fit in `free_bytes`.

    A partial file that a killed writer left counts as an entry.
    """
    found = {}
    for path in folder.glob(f"*{_SUFFIX}"):
        with suppress(FileNotFoundError):  # Another run may be trimming too.
            found[path] = path.stat()
    for path in sorted(found, key=lambda path: -found[path].st_mtime_ns):
        if found[path].st_size <= free_bytes:
            free_bytes -= found[path].st_size
        else:
            path.unlink(missing_ok=True)


def _folder() -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "morphgrid/languages")
    folder = Path(os.environ.get(FOLDER) or usual)
    try:
        return folder.expanduser().absolute()
    except RuntimeError:  # In a container, a user may have no home.
        return Path(os.devnull)


def _megabytes() -> int:
    given = os.environ.get(SIZE) or str(_DEFAULT_MEGABYTES)
    if not given.isdecimal():
        raise UserError(f"{SIZE} is '{given}'. Give a whole number of megabytes, or 0 for no cache.")
    return int(given)

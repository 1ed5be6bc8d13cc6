"""Content digests of files and folders. A file is read again only if its size or times have changed."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from morphgrid.folders import files_below

Listing = dict[str, list[Any]]
"""File name -> [size, modification time, change time, SHA-256]."""


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def file_names(root: Path, skip: str) -> Iterator[str]:
    """Yield the files below `root`, outside folders named `skip`. A single file has the name ""."""
    if root.is_file():
        yield ""
    yield from (path.relative_to(root).as_posix() for path in files_below(root, skip.__ne__))


def listing(root: Path, names: Iterable[str], known: Listing) -> Listing:
    """List those of `names` that exist below `root`. Unchanged files keep their digests from `known`."""
    found = {}
    for name in names:
        path = root / name
        if path.is_file():
            status = path.stat()
            signature = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
            unchanged = name in known and known[name][:3] == signature
            found[name] = known[name] if unchanged else [*signature, file_digest(path)]
    return found


def listing_digest(files: Listing) -> str:
    """Return one digest of the files' names and contents, which does not depend on their times."""
    content = json.dumps({name: entry[3] for name, entry in files.items()}, sort_keys=True)
    return hashlib.sha256(content.encode()).hexdigest()

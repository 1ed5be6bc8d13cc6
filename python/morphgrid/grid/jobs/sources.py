"""Stage 0: data sets."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from morphgrid.corpora.archives import unpack
from morphgrid.corpora.datasets import download, find
from morphgrid.files import write_lines
from morphgrid.grid.digests import file_names, listing, listing_digest


def fetch(out: Path, name: str, folders: Sequence[Path]) -> None:
    """`folders` are the user's data folder, then the experiment's own for when that is read-only."""
    found = next(filter(None, (find(name, folder) for folder in folders)), None)
    if found is None:
        existing = next(folder for folder in (folders[0], *folders[0].parents) if folder.exists())
        writable = os.access(existing, os.W_OK) and existing.stat().st_mode & 0o222
        found = download(name, folders[0] if writable else folders[1], folders[0])
    if found.is_dir():
        # A folder is read where it lies. Its checksum makes the tasks that read it follow its content.
        write_lines(out / "folder", [str(found)])
        write_lines(out / "checksum", [listing_digest(listing(found, file_names(found, skip=".git"), {}))])
    else:
        unpack(found, out / "files")


def root(files: Mapping[str, Path]) -> Path:
    """Where a corpus's files are, given its path or its data set's task."""
    if "path" in files:
        return files["path"]
    pointer = files["dataset"] / "folder"
    return Path(pointer.read_text(encoding="utf-8")[:-1]) if pointer.exists() else files["dataset"] / "files"

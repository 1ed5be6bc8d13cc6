"""Stage 0: data sets."""

import os
from collections.abc import Sequence
from dataclasses import field
from pathlib import Path

from morphgrid.corpora.archives import unpack
from morphgrid.corpora.datasets import download, find
from morphgrid.engine.digests import file_names, listing, listing_digest
from morphgrid.engine.task import Source, Task
from morphgrid.files import write_lines
from morphgrid.pipeline import folders


class DataSet(Source):
    """A named data set, in the first of `places` that has it. It may not exist until `Fetch` has run."""

    def __init__(self, name: str, places: Sequence[Path]) -> None:
        self.name, self._places = name, places

    @property
    def path(self) -> Path:  # type: ignore[override]
        found = (find(self.name, place) for place in self._places)
        return next(filter(None, found), Path(os.devnull, "none"))


class Fetch(Task, folders.Download):
    """Download a data set if it is missing. Then unpack it if it is an archive, or else point to it."""

    cost = 10

    dataset: Source
    places: Sequence[str] = field(default=(), compare=False)
    """The user's data folder, and then the experiment's, which is used if the first is read-only."""

    def run(self) -> None:
        if not (found := self.dataset.path).exists():
            usual, fallback = map(Path, self.places)
            existing = next(folder for folder in (usual, *usual.parents) if folder.exists())
            writable = os.access(existing, os.W_OK) and existing.stat().st_mode & 0o222
            found = download(self.dataset.name, usual if writable else fallback, usual)
        if found.is_dir():
            # A folder is not copied. The checksum makes later tasks run again when its content changes.
            write_lines(self.pointer, [str(found)])
            files = listing(found, file_names(found, skip=".git"), {})
            write_lines(self.path / "checksum", [listing_digest(files)])
        else:
            unpack(found, self.files)

"""The experiment folder: its format number and its lock."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from morphgrid.engine.digests import listing_digest
from morphgrid.engine.store import RECORDS, STATE, Record, Store
from morphgrid.errors import UserError
from morphgrid.experiment import migration
from morphgrid.locks import lock

FORMAT = "2"


class ExperimentFolder(Store):
    """The store of an experiment folder, which is read-only unless it is locked.

    The records of a folder of format 1 are converted in memory, and on disk only once a run has locked it.
    """

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._marker = root / STATE / "format"
        if self._marker.is_file():
            self._format()
        elif root.exists() and not (root.is_dir() and {path.name for path in root.iterdir()} <= {STATE.name}):
            raise UserError(f"{root} holds files that morphgrid did not make. Choose an empty or new --exp.")

    def record(self, name: str) -> Record:
        return super().record(name) if self._migrated is None else self._migrated.get(name, {})

    def digests(self) -> dict[str, str]:
        """Return the digest of the files of each task that has a record."""
        files = (self.root / RECORDS).rglob("*.json")
        stored = (path.relative_to(self.root / RECORDS).as_posix().removesuffix(".json") for path in files)
        names = stored if self._migrated is None else self._migrated
        return {name: listing_digest(self.record(name).get("files", {})) for name in names}

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Lock the folder, and allow writing to it. The lock is released even if the process is killed."""
        self._marker.parent.mkdir(parents=True, exist_ok=True)
        with lock(self._marker, f"Another run is using {self.root}. Wait, or choose another --exp."):
            if (found := self._format()) == "1":
                migration.write_records(self.root)
            if found != FORMAT:
                # The lock is held on this file, so it cannot be replaced. One write changes it in place.
                with self._marker.open("r+b", buffering=0) as marker:
                    marker.write(f"{FORMAT}\n".encode())
                    os.fsync(marker.fileno())
            self.read_only, self._migrated = False, None
            for left in (STATE / "work", migration.OLD_RECORDS):
                shutil.rmtree(self.root / left, ignore_errors=True)
            try:
                yield
            finally:
                shutil.rmtree(self.root / STATE / "work", ignore_errors=True)
                self.read_only = True

    @cached_property
    def _migrated(self) -> dict[str, Record] | None:
        return migration.records(self.root) if self._marker.is_file() and self._format() == "1" else None

    def _format(self) -> str:
        if (number := self._marker.read_text(encoding="utf-8").strip()) not in ("", "1", FORMAT):
            raise UserError(f"{self.root} was made by a newer morphgrid. Upgrade, or choose another --exp.")
        return number

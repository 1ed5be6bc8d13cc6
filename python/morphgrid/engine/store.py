"""The tasks' folders, and the records that say whether each is up to date."""

import hashlib
import json
import shutil
from pathlib import Path
from typing import Any

from morphgrid.engine import code
from morphgrid.engine.digests import listing, listing_digest
from morphgrid.engine.task import (
    Folder,
    Source,
    Task,
    class_name,
    defaults,
    found,
    is_folder,
    replaced,
    values,
)
from morphgrid.engine.whole import write_whole
from morphgrid.files import read_json

STATE = Path(".morphgrid")
RECORDS = STATE / "records"
MISSING = "it has not been made"
Record = dict[str, Any]
"""A task's `class` and `fields`, the `code` that it used, its `files`, and what it cost.

Among the fields, an input is written {"$task": name, "digest": ...}, or with "$file" for a user's file.
"""


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.read_only = True
        self.current: dict[Task, Record] = {}
        """The record of every task known to be up to date."""
        self._digests: dict[Folder | Path, str] = {}

    def record(self, name: str) -> Record:
        """Return how a task's folder was made, or an empty record if that is not known."""
        return self._load(RECORDS / f"{name}.json")

    def staleness(self, task: Task, *, inherited: bool = False, look: bool = True) -> str | None:
        """Return why the task must run, or None if it is up to date. Call this on its inputs first.

        `inherited` is for the stages before --stage. Such a task is accepted even if another release or
        other packages made it, and a user's file that is missing counts as unchanged. With `look=False`, the
        task's own files are not checked.
        """
        record = self.record(task.name)
        if not record or (look and not (self.root / task.name).is_dir()):
            return MISSING
        key = self.key(task)
        if record["class"] != key["class"]:
            return "it was made by another kind of task"
        then, now = defaults(task) | record["fields"], key["fields"]
        if changed := [name for name in then | now if _settings(then.get(name)) != _settings(now.get(name))]:
            return f"its settings changed: {', '.join(changed)}"
        for old, new in zip(references([then.get(name) for name in now]), references(now), strict=True):
            if inherited and not new["digest"]:
                new["digest"] = old["digest"]
            if new["digest"] != old["digest"]:
                changed.append(new.get("$task") or new["$file"])
        if changed:
            return f"its input changed: {', '.join(dict.fromkeys(changed))}"
        upgraded = inherited and record["release"] != code.release()
        if not upgraded and (changed := code.changed(record["code"], packages=not inherited)):
            return f"its code changed: {', '.join(changed)}"
        files = listing(self.root / task.name, record["files"], record["files"]) if look else record["files"]
        if lost := [name for name, entry in record["files"].items() if files.get(name, [])[3:] != entry[3:]]:
            return f"its file {lost[0]} is missing or was changed"
        # Update the record: the files may have new times, and an unchanged input may have a new name.
        self.current[task] = record | key | {"files": files}
        if self.current[task] != record:
            self._save(RECORDS / f"{task.name}.json", self.current[task])
        return None

    def key(self, task: Task) -> Record:
        """Return what the task's result depends on, apart from code."""
        fields = replaced(values(task, keyed=True), self._reference, is_folder)
        return {"class": class_name(type(task)), "fields": fields}

    def checkpoints(self, task: Task) -> Path:
        """Return the folder, relative to the root, that keeps a task's checkpoints until it succeeds."""
        return STATE / "checkpoints" / hashlib.sha256(task.name.encode()).hexdigest()[:16]

    def publish(self, task: Task, folder: Path, record: Record) -> None:
        """Move a finished folder into place. The record is saved last, so an interrupted move is redone."""
        target, old = self.root / task.name, folder.with_name("replaced")
        (self.root / RECORDS / f"{task.name}.json").unlink(missing_ok=True)
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.is_symlink():
            target.unlink()
        elif target.exists():
            target.rename(old)  # Deleting it in place would leave a part of it if the run were killed.
        folder.rename(target)
        self._save(RECORDS / f"{task.name}.json", record)
        self.current[task] = record
        self._digests.pop(task, None)
        for left in (old, self.root / self.checkpoints(task)):
            shutil.rmtree(left, ignore_errors=True)

    def _reference(self, folder: Folder) -> dict[str, str | None]:
        return {"$task" if isinstance(folder, Task) else "$file": folder.name, "digest": self._digest(folder)}

    def _digest(self, folder: Folder) -> str | None:
        if isinstance(folder, Task):
            if folder in self.current and folder not in self._digests:
                self._digests[folder] = listing_digest(self.current[folder]["files"])
            return self._digests[folder] if folder in self.current else None
        if not (path := folder.path).exists():
            return None
        if path not in self._digests:
            cache = STATE / "sources" / f"{hashlib.sha256(bytes(path)).hexdigest()[:16]}.json"
            known = self._load(cache)
            files = listing(*(folder if isinstance(folder, Source) else Source(path)).files(), known)
            if files != known:
                self._save(cache, files)
            self._digests[path] = listing_digest(files)
        return self._digests[path]

    def _load(self, name: Path) -> dict[str, Any]:
        try:
            return dict(read_json(self.root / name))
        except (FileNotFoundError, ValueError):
            return {}

    def _save(self, name: Path, value: dict[str, Any]) -> None:
        if not self.read_only:
            write_whole(self.root / name, json.dumps(value, ensure_ascii=False, indent=1))


def is_reference(value: object) -> bool:
    """Whether a value among a record's fields stands for an input."""
    return isinstance(value, dict) and ("$task" in value or "$file" in value)


def references(fields: object) -> list[dict[str, Any]]:
    """Return the inputs among a record's fields."""
    return list(found(fields, is_reference))


def _settings(value: Any) -> object:
    """Return a field in the form in which it is compared. Keys set to None or [] count as absent."""
    if isinstance(value, dict):
        kept = [(key, _settings(item)) for key, item in value.items() if item not in (None, [])]
        return "input" if is_reference(value) else {"items": kept}
    return list(map(_settings, value)) if isinstance(value, list | tuple) else value

"""Tasks whose files are kept in the user's cache, for all experiments.

An entry is found by the task's settings and the content of its inputs, and is used if the code that made it
is unchanged. Its files are copied, so an experiment folder never needs the cache.
"""

import hashlib
import json
import shutil
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from morphgrid import user_cache
from morphgrid.engine import code
from morphgrid.engine.digests import file_names, listing, listing_digest
from morphgrid.engine.task import Folder, Task, class_name, is_folder, replaced, values

_RECORD = ".record.json"


def make_or_copy(task: Task, out: Path, started: float) -> list[str]:
    """Fill `out` from the cache, or else run the task and cache its files. Return the task's notes."""
    fields = replaced(values(task, keyed=True), _content, is_folder)
    key = f"{type(task).__name__}-{_digest([class_name(type(task)), fields])}"
    if record := user_cache.fetch(key, partial(_copy, out=out)):
        code.inherit(record["code"])
        return list(record["notes"])
    notes = task.make(out)
    used = code.code_used(type(task), started) | code.packages(code.imported())
    if not code.changed(used):  # Cache nothing if the code was edited while the task ran.
        record = {"code": used, "notes": notes, "files": list(file_names(out, skip="log"))}
        user_cache.store(key, partial(_pack, out=out, record=record), variant=_digest(used))
    return notes


def _pack(entry: ZipFile, out: Path, record: dict[str, Any]) -> None:
    entry.writestr(_RECORD, json.dumps(record))
    for name in record["files"]:
        entry.write(out / name, name)


def _copy(entry: ZipFile, out: Path) -> dict[str, Any] | None:
    """Unpack an entry into `out` and return its record. Return None if its code has changed since."""
    record: dict[str, Any] = json.loads(entry.read(_RECORD))
    if code.changed(record["code"]):
        return None
    try:
        entry.extractall(out, record["files"])
    except Exception:
        shutil.rmtree(out)
        out.mkdir()
        raise
    return record


def _content(folder: Folder) -> str:
    return listing_digest(listing(folder.path, file_names(folder.path, skip="log"), {}))


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]

"""The process of one task: `python -m morphgrid.grid.worker ORDER.json`, in the experiment folder."""

import errno
import gc
import json
import logging
import os
import resource
import shutil
import signal
import sys
import threading
import time
import traceback
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from morphgrid.errors import MorphgridError
from morphgrid.files import own_lines, read_json, write_lines
from morphgrid.grid import code
from morphgrid.grid.digests import file_names, listing
from morphgrid.grid.whole import write_whole

PATH_KEY = "$path"


def work(order: dict[str, Any]) -> dict[str, Any]:
    """Fill the folder `out`, and describe the outcome."""
    started = time.time()
    out, shards = Path(order["out"]), order["gather"]
    shutil.rmtree(out, ignore_errors=True)  # A cluster may start a job a second time.
    out.mkdir()
    for shard in shards:
        shutil.copytree(shard["out"], out, dirs_exist_ok=True)
    spent = sum(shard["cpu_seconds"] for shard in shards)
    os.environ.update(MORPHGRID_SHARD=str(order["shard"] or ""), MORPHGRID_SHARD_SECONDS=str(spent))
    notes = call_job(order["name"], order["job"], out, _with_paths(order["arguments"]))
    own, children = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    peaks = [own.ru_maxrss // 1024, children.ru_maxrss // 1024, *(s["peak_megabytes"] for s in shards)]
    cost = {
        "wall_seconds": round(time.time() - started + max((s["wall_seconds"] for s in shards), default=0), 2),
        "cpu_seconds": round(spent + own.ru_utime + own.ru_stime + children.ru_utime + children.ru_stime, 2),
        "peak_megabytes": max(peaks),
    }
    used = code.merged([code.code_used(started), *(shard["code"] for shard in shards)])
    if order["shard"]:
        return cost | {"out": str(out), "code": used}
    # Kaldi's script files name other files, which are about to move with the folder.
    for script in out.rglob("*.scp"):
        write_lines(script, [line.replace(f" {out}/", f" {order['name']}/") for line in own_lines(script)])
    files = listing(out, file_names(out, skip="log"), {})
    return cost | {"notes": notes, "release": code.release(), "code": used, "files": files}


def call_job(name: str, job: str, out: Path, arguments: Mapping[str, Any]) -> list[str]:
    """Do the work of the task `name` in this process, and return its notes."""
    os.environ["MORPHGRID_TASK"] = name
    module, function = job.rsplit(".", 1)
    return getattr(import_module(f"morphgrid.grid.jobs.{module}"), function)(out, **arguments) or []


def _with_paths(value: Any) -> Any:
    if isinstance(value, dict):
        return Path(value[PATH_KEY]) if PATH_KEY in value else {k: _with_paths(v) for k, v in value.items()}
    return [_with_paths(item) for item in value] if isinstance(value, list) else value


def _failure(error: Exception) -> dict[str, Any]:
    # NumPy reports a short write without its cause.
    if isinstance(error, OSError) and (
        error.errno in (errno.ENOSPC, errno.EDQUOT) or " written" in str(error)
    ):
        return {"error": "the disk is full.", "exit_status": 1}
    if isinstance(error, MorphgridError):
        return {"error": str(error), "exit_status": error.exit_status}
    return {"error": f"{type(error).__name__}: {error}", "exit_status": 1}


def _end_with_parent() -> None:
    """The run holds our standard input open, so its end means that the run is gone, even by kill -9."""
    os.read(0, 1)
    os.killpg(0, signal.SIGKILL)


def main() -> None:
    # Lexicons are millions of small tuples, and looking for cycles among them took a third of the time.
    gc.set_threshold(200_000)
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    order = read_json(Path(sys.argv[1]))
    if "--tethered" in sys.argv:
        threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        outcome = work(order)
    except Exception as error:
        traceback.print_exc()
        outcome = _failure(error)
    if "error" in outcome:
        shutil.rmtree(order["out"], ignore_errors=True)  # On a full disk, this makes room to say so.
    sys.stderr.flush()
    write_whole(Path(order["outcome"]), json.dumps(outcome))


if __name__ == "__main__":
    main()

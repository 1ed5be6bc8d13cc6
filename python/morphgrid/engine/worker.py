"""Runs one job: `python -m morphgrid.engine.worker ORDER.json`, in the experiment folder.

A job is a task or one of its shards. Its *order* is a file from the scheduler, which gives the task's class
and fields and says which shard to run. With `--serve`, this process is instead the server from which all the
jobs of a run on one machine are forked.
"""

import atexit
import errno
import gc
import logging
import os
import re
import resource
import shutil
import signal
import sys
import threading
import time
import traceback
from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from morphgrid.engine import code, outcomes
from morphgrid.engine.cached import make_or_copy
from morphgrid.engine.rounds import Rounds
from morphgrid.engine.shards import HandOver, OnCluster
from morphgrid.engine.task import Folder, Source, Task, build, class_name, replaced
from morphgrid.errors import MorphgridError
from morphgrid.files import own_lines, read_json, write_lines

_DISK_FULL = (errno.ENOSPC, errno.EDQUOT)


def argument(folder: Folder, timings: Mapping[str, float]) -> dict[str, Any]:
    """Return the JSON object that stands for an input in a job's order.

    An input task is described by the class of folder that it fills, so the job need not import its module.
    """
    kind = next(base for base in type(folder).__mro__ if not issubclass(base, Task))
    if isinstance(folder, Source):
        kind = Source
    elif kind is Folder:  # The task has no class of folder, and defines its outputs itself.
        kind = type(folder)
    path = folder.name if isinstance(folder, Task) else str(folder.path)
    return {"$folder": class_name(kind), "path": path, "name": folder.name, "timings": timings}


def _folder(argument: Mapping[str, Any]) -> Folder:
    folder: Folder = object.__new__(resolve_name(argument["$folder"]))
    folder.path, folder.name, folder.timings = Path(argument["path"]), argument["name"], argument["timings"]
    return folder


def _work(order: dict[str, Any], job: Path, out: Path) -> dict[str, Any]:
    """Run the order into the folder `out`, and return the outcome: its files, costs and code versions."""
    started, shards = time.time(), order["gather"]
    for shard in () if order["runs_shards"] else shards:
        shutil.copytree(shard["out"], out, dirs_exist_ok=True)
    fields = replaced(order["fields"], _folder, lambda value: isinstance(value, dict) and "$folder" in value)
    task = build(order["class"], fields)
    task.name, task.job = order["name"], job
    task.shard_seconds = sum(shard["cpu_seconds"] for shard in shards)
    if task.keeps_checkpoint:
        task.checkpoint = Path(order["checkpoint"], code.whole_digest(type(task)))
        task.checkpoint.mkdir(parents=True, exist_ok=True)
    os.environ.update(MORPHGRID_SHARD=str(order["shard"] or ""), MORPHGRID_ROUND="")
    if order["runs_shards"]:
        earlier = [Path(shard["out"]) for shard in shards] if shards else [*map(Path, order["stored"])]
        task.shard_runner = OnCluster(task.usable_cores, out, order["shard"], earlier)
        task.rounds = Rounds(out, order["round"], order["shard"], earlier)
    try:
        notes, jobs = make_or_copy(task, out, started) if task.is_cached() else task.make(out), 0
    except HandOver as hand_over:
        notes, jobs = [], hand_over.jobs
    for shard in shards:  # Checked after the work, because a step may read a shard's files in place.
        outcomes.check_files(Path(shard["out"]), shard["files"])
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    with_forks = _own_peak() // 1024 + task.shard_runner.megabytes
    peaks = [with_forks, children.ru_maxrss // 1024, *(s["peak_megabytes"] for s in shards)]
    # Wall time so far: that of the job which handed out the shards, plus that of the slowest shard.
    before = sum(s["wall_seconds"] for s in shards if "jobs" in s)
    before += max((s["wall_seconds"] for s in shards if "jobs" not in s), default=0)
    outcome = {
        "wall_seconds": round(time.time() - started + before, 2),
        "cpu_seconds": round(task.cpu_seconds(), 2),
        "peak_megabytes": max(peaks),
        "timings": task.timings,
        "notes": notes,
        "code": code.merged([code.code_used(type(task), started), *(shard["code"] for shard in shards)]),
        "imported": sorted(set(code.imported()).union(*(shard["imported"] for shard in shards))),
    }
    # The folder is about to be renamed, so the paths in its .scp files are changed to the final ones.
    for script in () if order["shard"] else out.rglob("*.scp"):
        write_lines(script, [line.replace(f" {out}/", f" {task.name}/") for line in own_lines(script)])
    return outcome | ({"jobs": jobs} if jobs else {}) | {"out": str(out), "files": outcomes.files_made(out)}


def _own_peak() -> int:
    """Return this process's peak memory in kilobytes.

    /proc is tried first, because the peak that getrusage gives starts at the parent's, even across exec.
    """
    found = re.search(rb"VmHWM:\s*(\d+)", Path("/proc/self/status").read_bytes())
    return int(found[1]) if found else resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def _failure(error: Exception) -> dict[str, Any]:
    # On a full disk, NumPy raises "N requested and M written" without an errno.
    if isinstance(error, OSError) and (error.errno in _DISK_FULL or " written" in str(error)):
        return {"error": "the disk is full.", "exit_status": 1}
    if isinstance(error, MorphgridError):
        return {"error": str(error), "exit_status": error.exit_status}
    return {"error": f"{type(error).__name__}: {error}", "exit_status": 1}


def _end_with_parent() -> None:
    """Wait until the parent is gone, and then kill this job's process group.

    The parent holds our standard input open, so reading it returns when the parent dies, even by kill -9.
    """
    os.read(0, 1)
    os.killpg(0, signal.SIGKILL)


def _run_copy(order: dict[str, Any], job: Path) -> None:
    """Run the job and write its outcome, unless another copy of the same job succeeds first."""
    if outcomes.succeeded(job):
        return
    outcomes.forget_failure(job)
    out = None
    try:
        out = outcomes.new_out(job)
        outcome = _work(order, job, out)
        sys.stderr.flush()
        if not outcomes.report_success(job, outcome):
            shutil.rmtree(out, ignore_errors=True)
    except Exception as error:
        if outcomes.succeeded(job):  # Another copy won, so the run may have deleted this one's folder.
            return
        if out:
            shutil.rmtree(out, ignore_errors=True)  # On a full disk, this makes room for the report.
        traceback.print_exc()
        sys.stderr.flush()
        outcomes.report_failure(job, _failure(error))


def main() -> None:
    # A lexicon is millions of small tuples. At the default threshold, collection takes a third of the time.
    gc.set_threshold(200_000)
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    order = Path(sys.argv[1])
    if "--serve" in sys.argv:
        from morphgrid.engine.forks import serve

        order = serve() / order.name
        threading.Thread(target=_end_with_parent, daemon=True).start()
    _run_copy(read_json(order), order.parent)
    # Freeing every object and module, as Python's own exit does, can take longer than a small task.
    atexit._run_exitfuncs()
    sys.stdout.flush()
    os._exit(0)


if __name__ == "__main__":
    main()

"""The CPU time that recognition has cost so far, handed from pass to pass for the real-time factor."""

import os
from pathlib import Path

from morphgrid.files import read_json, write_json

_FILE = "seconds.json"


def cpu_seconds() -> float:
    """Of this task so far, with its shards if they ran as jobs of their own."""
    return sum(os.times()[:4]) + float(os.environ.get("MORPHGRID_SHARD_SECONDS", "0"))


def record_time(out: Path, *earlier: Path | None, without: float = 0.0) -> None:
    """Write this task's time, less `without`, beside that of every pass that led to it."""
    passes = {name: time for folder in earlier if folder for name, time in read_json(folder / _FILE).items()}
    write_json(out / _FILE, passes | {os.environ["MORPHGRID_TASK"]: round(cpu_seconds() - without, 2)})


def total_time(folder: Path) -> float:
    return float(sum(read_json(folder / _FILE).values()))

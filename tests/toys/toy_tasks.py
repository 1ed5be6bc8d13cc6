"""Tasks that only say what they were given, and a way to run them."""

import os
import time
from pathlib import Path

from morphgrid.engine.task import Resources, Task
from morphgrid.files import read_json, write_json


class Look(Task):
    """Note the cores and the environment, once `awaited` cores are allowed."""

    awaited: int = 1

    def run(self):
        until(lambda: self.allowed_cores() >= self.awaited)
        slurm = {name: value for name, value in os.environ.items() if name.startswith("SLURM_")}
        write_json(self.path / "seen.json", slurm | {"cores": self.allowed_cores()})


class Train(Task):
    """Count this try in the checkpoint, and end once the file `gate` exists."""

    keeps_checkpoint = True

    gate: str
    rate: float = 0.1

    def run(self):
        tries = len(list(self.checkpoint.iterdir())) + 1
        (self.checkpoint / str(tries)).touch()
        Path(f"{self.gate}.reached").touch()
        until(Path(self.gate).exists)
        write_json(self.path / "seen.json", {"tries": tries})


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def named(name, task, stage=1, **resources):
    task.name, task.stage, task.resources = name, stage, Resources(**resources)
    return task


def run(exp, pool, *tasks):
    """Run the tasks, and return what each saw, by its name."""
    from rich.console import Console

    from morphgrid.engine.progress import Progress
    from morphgrid.engine.scheduler import Scheduler
    from morphgrid.experiment.folder import ExperimentFolder
    from morphgrid.pipeline import STAGES

    folder = ExperimentFolder(exp)
    with folder.locked():
        failures = Scheduler(folder, pool, Progress(tasks, STAGES, Console(quiet=True))).run(tasks)
    assert [failure.cause for failure in failures] == []
    return {task.name: read_json(exp / task.name / "seen.json") for task in tasks}

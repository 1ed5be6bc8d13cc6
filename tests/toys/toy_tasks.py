"""Tasks that only say what they were given, and a way to run them."""

import os
import signal
import subprocess
import time
from importlib import import_module
from pathlib import Path

from morphgrid.engine.task import Resources, Source, Task
from morphgrid.errors import UserError
from morphgrid.files import read_json, write_json


class Look(Task):
    """Note the cores and the environment, once `awaited` cores are allowed."""

    awaited: int = 1

    def run(self):
        until(lambda: self.allowed_cores() >= self.awaited)
        slurm = {name: value for name, value in os.environ.items() if name.startswith("SLURM_")}
        write_json(self.path / "seen.json", slurm | {"cores": self.allowed_cores()})


class LookAfter(Look):
    """Ask for the memory that its input names."""

    earlier: Look

    def megabytes_for_inputs(self):
        return 1700 * read_json(self.earlier.path / "seen.json")["cores"]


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


class Square(Task):
    """Square some numbers as shards, and note which processes did it. `fault` befalls the shard 3."""

    resources = Resources(cores=2)

    count: int
    cores: int = 1
    per_job: int = 1
    fault: str = ""

    def run(self):
        until(lambda: self.allowed_cores() >= self.cores)
        done = list(self.run_shards(self.square, range(self.count), self.per_job))
        again = list(self.run_shards(abs, [-1, -2, -3]))
        others = {process for _, process in done} - {os.getpid()}
        write_json(self.path / "seen.json", {"results": [n for n, _ in done] + again, "others": len(others)})

    def square(self, number):
        import morphgrid.grouping  # noqa: F401 (only a shard uses this code)

        if number == 3 and self.fault == "error":
            raise UserError("3 is wrong.")
        if number == 3 and self.fault == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        self.ballast = b"x" * (100 << 20)
        return number**2, os.getpid()


class Probe(Task):
    """Import some modules, leave a mark in the process, and note the mark that was there before."""

    modules: tuple[str, ...] = ()
    after: Task | None = None
    edits: str = ""
    kills: str = ""

    def run(self):
        for module in self.modules:
            import_module(module)
        if self.edits:
            Path(self.edits).write_bytes(Path(self.edits).read_bytes() + b"EDITED = True\n")
        if self.kills:
            subprocess.Popen(["sleep", "120"])
            os.kill(os.getpid() if self.kills == "itself" else os.getppid(), signal.SIGKILL)
            time.sleep(120)
        print(f"This is {self.name}.")
        write_json(self.path / "seen.json", {"mark": os.environ.get("MARK")})
        os.environ["MARK"] = self.name


class Kept(Task):
    """Use a module and a package, and note the time, which a copy from the user's cache has unchanged."""

    given: Source
    size: int = 1

    def is_cached(self):
        return True

    def run(self):
        import_module("morphgrid.grouping")
        import_module("razdel")
        write_json(self.path / "seen.json", {"made": time.time_ns()})
        write_json(self.path / "more/ballast.json", "x" * self.size)
        self.notes.append("a remark")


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
    assert not failures, [failure.cause for failure in failures]
    return {task.name: read_json(exp / task.name / "seen.json") for task in tasks}

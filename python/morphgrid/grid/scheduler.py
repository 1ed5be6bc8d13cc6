"""Running the stale tasks, each as soon as its inputs are ready."""

import secrets
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from morphgrid.errors import UserError
from morphgrid.files import read_json, write_json
from morphgrid.grid.experiment import MISSING, STATE, Experiment
from morphgrid.grid.pools.base import Pool, write_script
from morphgrid.grid.progress import Progress
from morphgrid.grid.task import STAGES, DataSet, Input, Source, Task
from morphgrid.grid.worker import PATH_KEY


@dataclass(frozen=True)
class Failure:
    task: Task
    cause: str
    log: Path
    exit_status: int


def require(experiment: Experiment, tasks: Sequence[Task]) -> None:
    """Refuse to go on unless these tasks, of stages that were not asked for, are up to date."""
    for task in sorted(tasks, key=lambda task: task.stage):
        if reason := experiment.staleness(task, inherited=True):
            state = "is missing" if reason == MISSING else "is out of date"
            raise UserError(
                f"Stage {task.stage} ({STAGES[task.stage]}) {state} in {experiment.root}: {task.name}, "
                f"as {reason}. Run with --stage {task.stage}."
            )


def stale_tasks(experiment: Experiment, tasks: Sequence[Task]) -> dict[Task, str]:
    """What a run would do, and why."""
    reasons: dict[Task, str] = {}
    for task in tasks:
        waiting = [need.name for need in task.needs if need in reasons]
        if waiting and experiment.record(task.name):
            reasons[task] = f"if {waiting[0]} comes out changed"
        elif reason := experiment.staleness(task):
            reasons[task] = reason
    return reasons


class Scheduler:
    def __init__(self, experiment: Experiment, pool: Pool, progress: Progress) -> None:
        self.experiment = experiment
        self.pool = pool
        self.progress = progress
        self._failures: list[Failure] = []
        # A name of this run's own, so that a dead run's last processes cannot write among its files.
        self._work = STATE / "work" / secrets.token_hex(4)
        self._running: dict[Task, tuple[dict[str, Any], Path]] = {}
        self._numbers = count()

    def run(self, tasks: Sequence[Task]) -> list[Failure]:
        """`tasks` come after their inputs. A failure stops only what depends on it."""
        chain = _longest_chains(tasks)
        waiting, ready = list(tasks), list[Task]()
        unsettled = set(tasks)
        try:
            while unsettled:
                for task in waiting[:]:
                    if unsettled.isdisjoint(task.needs):
                        waiting.remove(task)
                        if self._must_run(task):
                            ready.append(task)
                        else:
                            unsettled.remove(task)
                ready.sort(key=chain.__getitem__)
                while ready and len(self._running) < self.pool.capacity:
                    self._start(ready.pop())
                if self._running:
                    unsettled.remove(self._collect())
        finally:
            self.pool.cancel()
        return self._failures

    def _must_run(self, task: Task) -> bool:
        made = [need in self.experiment.digests for need in task.needs]
        if not all(made) and not task.tolerant:
            self.progress.skipped(task)
        elif self.experiment.staleness(task):
            return True
        else:
            self.progress.up_to_date(task)
        return False

    def _start(self, task: Task) -> None:
        root, folder, log = self.experiment.root, self._work / str(next(self._numbers)), _log(task)
        (root / folder / "out").mkdir(parents=True)
        (root / log).parent.mkdir(parents=True, exist_ok=True)
        order = {
            "name": task.name,
            "job": task.job,
            "arguments": task.resolved(self._argument),
            "out": str(folder / "out"),
            "outcome": str(folder / "outcome.json"),
        }
        write_json(root / folder / "order.json", order)
        self._running[task] = self.experiment.key(task), root / folder
        self.pool.start(task, write_script(root, folder, log))
        self.progress.started(task)

    def _argument(self, value: Input) -> object:
        if isinstance(value, Source):
            return {PATH_KEY: str(value.path)}
        if isinstance(value, DataSet):
            return [{PATH_KEY: str(folder)} for folder in value.folders]
        return {PATH_KEY: value.name} if value in self.experiment.digests else None

    def _collect(self) -> Task:
        task, ending = self.pool.wait()
        key, folder = self._running.pop(task)
        try:
            outcome = read_json(folder / "outcome.json")
        except (FileNotFoundError, ValueError):
            outcome = {"error": ending, "exit_status": 1}
        if "error" in outcome:
            log = self.experiment.root / _log(task)
            self._failures.append(Failure(task, outcome["error"], log, outcome["exit_status"]))
            self.progress.failed(task)
        else:
            # A data set that the task downloaded had no digest when it started.
            for place, digest in self.experiment.key(task)["inputs"].items():
                key["inputs"][place] = key["inputs"][place] or digest
            self.experiment.publish(task, key, folder / "out", outcome)
            self.progress.finished(task, outcome["wall_seconds"], outcome["notes"])
        shutil.rmtree(folder / "out", ignore_errors=True)
        return task


def _log(task: Task) -> Path:
    return Path("log", f"{task.name}.log")


def _longest_chains(tasks: Sequence[Task]) -> dict[Task, float]:
    """For each task, the cost of the dearest chain that starts with it."""
    chain = {task: task.cost for task in tasks}
    for task in reversed(tasks):
        for need in task.needs:
            if need in chain:
                chain[need] = max(chain[need], need.cost + chain[task])
    return chain

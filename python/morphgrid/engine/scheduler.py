"""Running the stale tasks, each as soon as its inputs are ready."""

import hashlib
import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from morphgrid.engine import code, outcomes
from morphgrid.engine.pools.base import Job, Pool, write_script
from morphgrid.engine.progress import Progress
from morphgrid.engine.store import STATE, Store, references
from morphgrid.engine.task import Folder, Task, is_folder, needs, replaced, values
from morphgrid.engine.worker import argument
from morphgrid.errors import MorphgridError
from morphgrid.files import write_json


class Failure(NamedTuple):
    task: Task
    cause: str
    log: Path
    exit_status: int


@dataclass(eq=False)
class _Attempt:
    """A task under way. On a cluster its shards run first, and the task itself then gathers their files."""

    task: Task
    key: dict[str, Any]
    shards: dict[int, dict[str, Any] | None]
    """Each shard's outcome, or None until it has finished."""
    folder: Path
    leader: dict[str, Any] | None = None
    """The outcome of the last leading job: one that ended by asking for a job per shard."""
    round: int = 0
    """How many leading jobs have ended."""


class _Turn(NamedTuple):
    """One job of an attempt."""

    attempt: _Attempt
    shard: int = 0
    """0 for the task itself."""

    @property
    def folder(self) -> Path:
        return self.attempt.folder / (f"{self.shard}.{self.attempt.round}".removesuffix(".0"))

    @property
    def log(self) -> Path:
        return Path("log", self.attempt.task.name + (f".{self.shard}.log" if self.shard else ".log"))


class Scheduler:
    def __init__(self, store: Store, pool: Pool, progress: Progress) -> None:
        self.store = store
        self.pool = pool
        self.progress = progress
        self._failures: list[Failure] = []
        self._unsettled: set[Task] = set()
        self._ready: list[_Turn] = []
        self._running: dict[Job, _Turn] = {}

    def run(self, tasks: Sequence[Task]) -> list[Failure]:
        """Run the stale tasks and return the failures, each of which stops only what depends on it."""
        chain, waiting = _longest_chains(tasks), {task: needs(task) for task in tasks}
        self._unsettled = set(tasks)
        try:
            while self._unsettled:
                for task in list(waiting):
                    if self._unsettled.isdisjoint(waiting[task]):
                        self._consider(task, waiting.pop(task))
                self._ready.sort(key=lambda turn: chain[turn.attempt.task])
                for turn in self._ready[::-1]:
                    if len(self._running) >= self.pool.capacity:
                        break
                    if self.pool.has_room(turn.attempt.task.resources, self._running):
                        self._ready.remove(turn)
                        self._start(turn)
                if self._running:
                    self._collect()
        finally:
            self.pool.cancel(list(self._running))
        return self._failures

    def _consider(self, task: Task, inputs: Sequence[Task]) -> None:
        if not task.allow_failed_inputs and not all(need in self.store.current for need in inputs):
            self.progress.skipped(task)
        elif not self.store.staleness(task):
            self.progress.up_to_date(task)
        else:
            self._add_memory(task, inputs)
            split = self.pool.runs_shards and task.shards()
            total = len(list((self.store.root / split).glob("[0-9]*"))) if split else 0
            shards = range(1, total + 1) if total > 1 else ()
            # The name is random, so that processes left over from a killed run cannot write in this folder.
            folder = STATE / "work" / secrets.token_hex(8)
            attempt = _Attempt(task, self.store.key(task), dict.fromkeys(shards), folder)
            self._ready += [_Turn(attempt, shard) for shard in shards or [0]]
            return
        self._unsettled.remove(task)

    def _add_memory(self, task: Task, inputs: Sequence[Task]) -> None:
        """Add the memory that the task's inputs call for to its resources.

        This is rounded to gigabytes, so that jobs with small inputs ask for the same and form one job array.
        """
        for need in inputs:
            need.path = self.store.root / need.name
        megabytes = task.resources.megabytes + 1000 * round(task.megabytes_for_inputs() / 1000)
        task.resources = task.resources._replace(megabytes=megabytes)

    def _start(self, turn: _Turn) -> None:
        root, attempt, task = self.store.root, turn.attempt, turn.attempt.task
        (root / turn.log).parent.mkdir(parents=True, exist_ok=True)
        (root / turn.log).write_bytes(b"")  # A job that never starts must not show the last run's log.
        key = hashlib.sha256(json.dumps(attempt.key).encode()).hexdigest()
        leader = [attempt.leader] if attempt.leader else []
        is_split = self.pool.runs_shards and task.shards()
        order = {
            "name": task.name,
            "class": attempt.key["class"],
            "fields": replaced(values(task), self._argument, is_folder),
            "checkpoint": str(self.store.checkpoints(task) / key),
            "shard": turn.shard,
            "round": attempt.round,
            "gather": [] if turn.shard else [*leader, *attempt.shards.values()],
            "runs_shards": self.pool.runs_shards and not is_split,
            "stored": [outcome["out"] for outcome in leader],
        }
        write_json(root / turn.folder / "order.json", order)
        resources = task.resources._replace(cores=1) if is_split or turn.shard else task.resources
        job = Job(write_script(root, turn.folder, turn.log), root / turn.log, task.stage, resources)
        self._running[job] = turn
        self.pool.start(job)
        self.progress.started(task, job.folder)

    def _argument(self, folder: Folder) -> object:
        if not isinstance(folder, Task):
            return argument(folder, {})
        record = self.store.current.get(folder)
        return argument(folder, record["timings"]) if record else None

    def _collect(self) -> None:
        """Wait for a job to end. Then queue the jobs that follow it, or publish or fail its task."""
        job, ending = self.pool.wait()
        root, turn = self.store.root, self._running.pop(job)
        attempt, task = turn.attempt, turn.attempt.task
        outcome = self._checked_outcome(job, ending)
        if "error" in outcome:
            self._failures.append(Failure(task, outcome["error"], root / turn.log, outcome["exit_status"]))
            self._give_up(attempt)
            self.progress.failed(task)
        elif "jobs" in outcome:
            attempt.leader, attempt.shards = outcome, dict.fromkeys(range(1, outcome["jobs"] + 1))
            attempt.round += 1
            self._ready += [_Turn(attempt, shard) for shard in attempt.shards]
            return
        elif turn.shard:
            attempt.shards[turn.shard] = outcome
            if all(attempt.shards.values()):
                self._ready.append(_Turn(attempt))
            return
        else:
            # A data set that the task downloaded had no digest when it started.
            for then, now in zip(references(attempt.key), references(self.store.key(task)), strict=True):
                then["digest"] = then["digest"] or now["digest"]
            outcome["code"] |= code.packages(outcome.pop("imported"))
            outcome |= {"release": code.release(), "stage": task.stage}
            out = root / outcome.pop("out")
            self.store.publish(task, out, attempt.key | outcome)
            self.progress.finished(task, outcome["wall_seconds"], outcome["notes"])
        for folder in (root / attempt.folder).iterdir():
            outcomes.remove_outs(folder)
        self._unsettled.remove(task)

    def _checked_outcome(self, job: Job, ending: str) -> dict[str, Any]:
        """Return an ended job's outcome, or an error if its files differ from those that it listed."""
        outcome = outcomes.read_outcome(job.folder) or {"error": ending, "exit_status": 1}
        if "error" not in outcome:
            try:
                outcomes.check_files(self.store.root / outcome["out"], outcome["files"])
            except MorphgridError as error:
                return {"error": str(error), "exit_status": error.exit_status}
        return outcome

    def _give_up(self, attempt: _Attempt) -> None:
        """Cancel the remaining jobs of a task, after one of them has failed."""
        self._ready = [turn for turn in self._ready if turn.attempt is not attempt]
        jobs = [job for job, turn in self._running.items() if turn.attempt is attempt]
        self.pool.cancel(jobs)
        for job in jobs:
            del self._running[job]


def _longest_chains(tasks: Sequence[Task]) -> dict[Task, float]:
    """Return, for each task, the total cost of the longest chain of tasks that starts with it."""
    chain = {task: task.cost for task in tasks}
    for task in reversed(tasks):
        for need in needs(task):
            if need in chain:
                chain[need] = max(chain[need], need.cost + chain[task])
    return chain

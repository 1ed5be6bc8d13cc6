"""A task is a typed object that fills one folder from its settings and from other folders."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import MISSING, dataclass, fields
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple, TypeVar, dataclass_transform

from morphgrid.engine.digests import file_names
from morphgrid.engine.rounds import Rounds
from morphgrid.engine.shards import OnCores
from morphgrid.engine.whole import write_whole

CORES = "cores"
"""The file in a job's folder that says how many cores the job may use at the moment."""
STATUS = "status"
"""The file in a job's folder to which the job writes its progress."""
MANY = 32
"""The cores that a task asks for if it can use as many as it is given."""

Shard = TypeVar("Shard")
Result = TypeVar("Result")


class Folder:
    """Files that a task reads. A subclass names them with `Output`."""

    name = ""
    """For a task's folder, its path below the experiment's."""
    timings: Mapping[str, float] = {}
    """CPU seconds by task, from `Task.record_time`. They are kept in the record, and affect no digest."""

    def __init__(self, path: Path) -> None:
        self.path = path


class Output:
    """Declares a file of a folder. With `model = Output("final.mdl")`, `folder.model` is that file's path."""

    def __init__(self, file: str) -> None:
        self._file = file

    def __get__(self, folder: Folder, _: type) -> Path:
        return folder.path / self._file


class Source(Folder):
    """A user's file or folder. Only its content matters, so moving it does not make a task run again."""

    def __init__(self, path: Path) -> None:
        self.path, self.name = path, str(path)

    def files(self) -> tuple[Path, Iterable[str]]:
        """Return a folder, and the paths from there to the files whose content is digested."""
        return self.path, file_names(self.path, skip=".git")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Source) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)


class Resources(NamedTuple):
    """What a task asks for. `cores` is the most that it can use, and it may be given fewer."""

    cores: int = 1
    megabytes: int = 0
    gpu: bool = False


@dataclass_transform(eq_default=False, kw_only_default=True)
class Task(Folder):
    """One step of an experiment. A subclass declares its settings and inputs as annotated fields.

    The fields are JSON values, with input folders anywhere among them. Together they are the task's *key*,
    and the task runs again when its key changes.
    """

    stage = 0
    cost = 1.0
    """Rough relative duration. The longest chains start first."""
    resources = Resources()
    allow_failed_inputs = False
    """Whether it runs even if some of its inputs failed. Those inputs are then None."""
    keeps_checkpoint = False
    """Whether the folder `checkpoint` survives an interruption, for a retry with the same key and code."""
    checks_input = False
    """Whether it checks the user's input. It and its inputs then run first, and a failure ends the run."""
    extra = ""
    """The pip extra that it needs, which is installed on first use."""

    checkpoint: Path
    job: Path | None = None
    """The job's folder if the scheduler started the task, and None if `make` was called directly."""
    rounds: Rounds | None = None
    """On a cluster, this runs a step that hands out work several times. See `engine/rounds.py`."""
    shard_seconds = 0.0
    _first_report = (0, 0.0)
    _last_report = 0.0
    notes: list[str]
    """Remarks for the user, which `run` may add to."""

    def __init_subclass__(cls) -> None:
        dataclass(cls, eq=False, kw_only=True, repr=False)

    def run(self) -> None:
        """Fill the folder `self.path`."""
        raise NotImplementedError

    def make(self, path: Path) -> list[str]:
        """Do the work in this process, into the folder `path`, and return the notes."""
        path.mkdir(parents=True, exist_ok=True)
        self.path, self.notes = path, []
        self.checkpoint = getattr(self, "checkpoint", path / "log")
        self.run()
        return self.notes

    def is_cached(self) -> bool:
        """Whether its files depend on a language alone, and so are kept in the user's cache."""
        return False

    def megabytes_for_inputs(self) -> float:
        """Return the memory that it needs beyond `resources`, worked out once its inputs exist."""
        return 0

    def shards(self) -> str | None:
        """Return the folder of numbered shards, if a cluster may run each shard as a separate job."""
        return None

    def run_shards(
        self, work: Callable[[Shard], Result], shards: Iterable[Shard], per_job: int = 1
    ) -> Iterator[Result]:
        """Yield `work(shard)` for each shard in order, computed on several cores or nodes.

        Shards and results are pickled, and `work` must return its results instead of storing them. On a
        cluster, the task's first call is split into jobs of `per_job` shards, and each of those jobs repeats
        whatever `run` does before that call.
        """
        return self.shard_runner.run(work, shards, per_job)

    @cached_property
    def shard_runner(self) -> OnCores:
        """The runner behind `run_shards`. On a cluster, the worker replaces it with an `OnCluster`."""
        return OnCores(self.usable_cores)

    def usable_cores(self) -> int:
        """Return `allowed_cores`, but no more than the task has asked for."""
        return min(self.allowed_cores(), self.resources.cores)

    def allowed_cores(self) -> int:
        """Return how many cores the task may use now. On one machine, that changes as others end."""
        if self.job is None:
            return len(os.sched_getaffinity(0))
        return int((self.job / CORES).read_text(encoding="utf-8"))

    def show_progress(self, done: int, total: int, detail: str = "") -> None:
        """Show the user a long task's progress and the time left. `done` must rise with each call."""
        now = time.monotonic()
        if not self._last_report:
            self._first_report, self._last_report = (done, now), now
        elif self.job and now - self._last_report >= 1:
            self._last_report, (first, since) = now, self._first_report
            left = timedelta(seconds=round((now - since) / (done - first) * (total - done)))
            write_whole(
                self.job / STATUS, ", ".join(filter(None, [f"{done / total:.0%}", detail, f"{left} left"]))
            )

    def cpu_seconds(self) -> float:
        """Return the CPU time so far, including that of shards that ran as separate jobs."""
        return sum(os.times()[:4]) + self.shard_seconds

    def record_time(self, *earlier: Folder | None, without: float = 0.0) -> None:
        """Set `timings` to those of the `earlier` tasks, plus this task's CPU time less `without`."""
        inherited = {name: time for folder in earlier if folder for name, time in folder.timings.items()}
        self.timings = inherited | {self.name: round(self.cpu_seconds() - without, 2)}


def values(task: Any, *, keyed: bool = False) -> dict[str, Any]:
    """Return a task's fields by name. With `keyed`, those declared `field(compare=False)` are left out."""
    return {field.name: getattr(task, field.name) for field in fields(task) if field.compare or not keyed}


def defaults(task: Any) -> dict[str, Any]:
    """Return the defaults of the key's fields. They stand in for fields that an older record lacks."""
    return {one.name: one.default for one in fields(task) if one.compare and one.default is not MISSING}


def class_name(kind: type) -> str:
    """Return `module:Class`, the form in which orders and records name a class."""
    return f"{kind.__module__}:{kind.__name__}"


def build(name: str, given: Mapping[str, Any]) -> Task:
    """Make a task from its class's name and its fields."""
    kind = resolve_name(name)
    assert isinstance(kind, type) and issubclass(kind, Task), name
    return kind(**given)


def replaced(value: Any, replace: Callable[[Any], object], is_input: Callable[[Any], bool]) -> Any:
    """Copy nested dictionaries and lists, with every input replaced."""
    if is_input(value):
        return replace(value)
    if isinstance(value, Mapping):
        return {key: replaced(item, replace, is_input) for key, item in value.items()}
    return [replaced(item, replace, is_input) for item in value] if isinstance(value, list | tuple) else value


def found(value: Any, is_input: Callable[[Any], bool]) -> Iterator[Any]:
    """Yield the inputs among nested dictionaries and lists."""
    if is_input(value):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from found(item, is_input)


def path_of(folder: Folder | None) -> Path | None:
    """Return the path of an optional input."""
    return folder.path if folder else None


def is_folder(value: object) -> bool:
    """Whether a value among a task's fields is an input."""
    return isinstance(value, Folder)


def needs(task: Task) -> list[Task]:
    """Return the tasks whose folders this one reads."""
    return [folder for folder in found(values(task), is_folder) if isinstance(folder, Task)]


def with_needs(goals: Iterable[Folder]) -> list[Task]:
    """Return the goals and every task that they depend on, each task after its inputs."""
    ordered: dict[Task, None] = {}

    def visit(task: Folder) -> None:
        if isinstance(task, Task) and task not in ordered:
            for need in needs(task):
                visit(need)
            ordered[task] = None

    for goal in goals:
        visit(goal)
    return list(ordered)

"""A task is a job function, its arguments, and the folder that it fills."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

STAGES = (
    "fetch data",
    "prepare speech and text",
    "pronunciations",
    "features",
    "acoustic models",
    "units",
    "language models",
    "decoding graphs",
    "decode",
    "rescore",
    "score and report",
)


@dataclass(frozen=True)
class Source:
    """A user's file or folder. It counts by its content, wherever it lies."""

    path: Path


@dataclass(frozen=True)
class DataSet:
    """A data set by name, looked for in each of `folders`. Its task may have to download it first."""

    name: str
    folders: tuple[Path, ...]


@dataclass(eq=False)
class Task:
    name: str
    """The folder, below the experiment's."""
    stage: int
    job: str
    """`module.function` in morphgrid.grid.jobs. It is called with `out` and the arguments."""
    arguments: Mapping[str, Any]
    """JSON values. Tasks and sources may stand anywhere among them, and reach the job as paths."""
    cost: float = 1.0
    """Rough relative duration. The longest chains start first."""
    sharded: bool = False
    """Whether it can use idle cores."""
    shards: str = ""
    """The folder of its numbered shards, if they are independent and so may go to different nodes."""
    tolerant: bool = False
    """Whether it runs when some inputs failed, which then reach the job as None."""
    inputs: dict[str, "Input"] = field(init=False)
    """By their place among the arguments."""

    def __post_init__(self) -> None:
        self.inputs = dict(_inputs(self.arguments, ""))

    @property
    def needs(self) -> list["Task"]:
        return [value for value in self.inputs.values() if isinstance(value, Task)]

    def resolved(self, replace: Callable[["Input"], object]) -> dict[str, Any]:
        """The arguments, with every input replaced."""
        return {key: _replace(value, replace) for key, value in self.arguments.items()}


Input = Task | Source | DataSet


def label(value: Input) -> str:
    return str(value.path) if isinstance(value, Source) else value.name


def _inputs(value: object, place: str) -> Iterator[tuple[str, Input]]:
    if isinstance(value, Input):
        yield place.removeprefix("."), value
    elif isinstance(value, Mapping | list | tuple):
        for key, item in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from _inputs(item, f"{place}.{key}")


def _replace(value: object, replace: Callable[[Input], object]) -> object:
    if isinstance(value, Input):
        return replace(value)
    if isinstance(value, Mapping):
        return {key: _replace(item, replace) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_replace(item, replace) for item in value]
    return value


def with_needs(goals: Iterable[Task]) -> list[Task]:
    """The goals and all that they need, each task after its inputs."""
    ordered: dict[Task, None] = {}

    def visit(task: Task) -> None:
        if task not in ordered:
            for need in task.needs:
                visit(need)
            ordered[task] = None

    for goal in goals:
        visit(goal)
    return list(ordered)

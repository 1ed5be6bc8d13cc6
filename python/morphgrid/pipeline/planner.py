"""The base of a plan. Each subject's plan.py adds methods to it, which return tasks."""

from collections.abc import Callable, Hashable
from copy import copy
from functools import wraps
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from morphgrid.engine.task import Task, needs, values
from morphgrid.pipeline.study import Study

DATA = "data"
REPLICATES = "replicates/"
Planned = TypeVar("Planned", bound=Task)
Method = TypeVar("Method", bound=Callable[..., Any])


class Planner:
    """Each fold of each replicate has a planner of its own.

    The tasks that need a fold's speech go to folds/<name>/. Those in which a later replicate differs from the
    first go to replicates/<number>/, below the fold's folder if they have one.
    """

    def __init__(self: Self, study: Study, data_folders: tuple[Path, ...] = ()) -> None:
        self.study = study
        self.data_folders = data_folders
        self.fold, self.replicate = "", 1
        self.answers: dict[Hashable, Any] = {}
        self._tasks: dict[str, Task] = {}
        self.whole: Self
        """The planner of this replicate that belongs to no fold."""
        self.folds: list[Self]
        self.replicates: list[Self] = [self]
        """The `whole` planner of each replicate. Ask the first for a task before the others."""
        self.replicates += (copy(self) for _ in range(study.replicates - 1))
        names = study.speech.folds if study.speech else []
        for number, whole in enumerate(self.replicates, 1):
            whole.replicate, whole.whole, whole.folds = number, whole, [] if names else [whole]
            for name in names:
                whole.folds.append(copy(whole))
                whole.folds[-1].fold = name

    def training_seed(self, is_random: bool = True) -> int:
        """Return this replicate's seed, or the first one's for a task that draws nothing with it."""
        return self.study.seeds.of_replicate(self.replicate if is_random else 1)

    def fold_seed(self) -> int:
        """Return the training seed, which after the first replicate differs from fold to fold too."""
        return self.study.seeds.of_replicate(self.replicate, self.fold)

    def add(self, name: str, task: Planned, cost: float | None = None) -> Planned:
        """Give a task its folder's name, and return the one task of that name, however often it is added."""
        inputs, folder = needs(task), f"folds/{self.fold}/"
        if not (self.fold and (name == DATA or any(need.name.startswith(folder) for need in inputs))):
            folder = ""
        name = name.removeprefix(folder)
        if self.replicate > 1 and values(self._tasks[folder + name]) != values(task):
            folder += f"{REPLICATES}{self.replicate}/"
        task.name = folder + name
        # A graph whose LM is chosen on dev, for one, has to wait for stage 9.
        task.stage = max([task.stage, *(need.stage for need in inputs)])
        task.cost = cost or task.cost
        first = self._tasks.setdefault(task.name, task)
        assert values(first) == values(task), f"two tasks are named {name}"
        return cast(Planned, first)


def once(method: Method) -> Method:
    """Make a planner's method remember its answers, since a large grid asks the same very often."""

    @wraps(method)
    def remembering(plan: Planner, *arguments: Hashable) -> Any:
        if (key := (method, plan.fold, plan.replicate, *arguments)) not in plan.answers:
            plan.answers[key] = method(plan, *arguments)
        return plan.answers[key]

    return cast(Method, remembering)

"""The base class of a plan. Each subject's plan.py subclasses it, and adds methods that return tasks."""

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
    """Collects an experiment's tasks and names their folders.

    Each fold of each replicate has a planner of its own, and all share one table of tasks. A task that
    depends on a fold's speech goes to folds/<name>/. A task of a later replicate that differs from the first
    replicate's goes to replicates/<number>/, below the fold's folder if it has one.
    """

    def __init__(self: Self, study: Study, data_folders: tuple[Path, ...] = ()) -> None:
        self.study = study
        self.data_folders = data_folders
        self.fold, self.replicate = "", 1
        self.cache: dict[Hashable, Any] = {}
        self._tasks: dict[str, Task] = {}
        self.whole: Self
        """The planner of this replicate that belongs to no fold."""
        self.folds: list[Self]
        self.replicates: list[Self] = [self]
        """The `whole` planner of each replicate. A task must be added to the first before any other."""
        self.replicates += (copy(self) for _ in range(study.replicates - 1))
        names = study.speech.folds if study.speech else []
        for number, whole in enumerate(self.replicates, 1):
            whole.replicate, whole.whole, whole.folds = number, whole, [] if names else [whole]
            for name in names:
                whole.folds.append(copy(whole))
                whole.folds[-1].fold = name

    def training_seed(self, is_random: bool = True) -> int:
        """Return this replicate's training seed, or the first replicate's if the task is not random."""
        return self.study.seeds.of_replicate(self.replicate if is_random else 1)

    def fold_seed(self) -> int:
        """Return a training seed that also differs between folds, in every replicate but the first."""
        return self.study.seeds.of_replicate(self.replicate, self.fold)

    def add(self, name: str, task: Planned, cost: float | None = None) -> Planned:
        """Add a task whose folder is `name`, and return it. If it was added before, return that instance."""
        inputs, folder = needs(task), f"folds/{self.fold}/"
        if not (self.fold and (name == DATA or any(need.name.startswith(folder) for need in inputs))):
            folder = ""
        name = name.removeprefix(folder)
        if self.replicate > 1 and values(self._tasks[folder + name]) != values(task):
            folder += f"{REPLICATES}{self.replicate}/"
        task.name = folder + name
        # For example, a graph whose LM is chosen on dev has to wait for stage 9.
        task.stage = max([task.stage, *(need.stage for need in inputs)])
        task.cost = cost or task.cost
        first = self._tasks.setdefault(task.name, task)
        assert values(first) == values(task), f"two tasks are named {name}"
        return cast(Planned, first)


def once(method: Method) -> Method:
    """Cache a planner's method for each fold and replicate, since a large grid repeats calls very often."""

    @wraps(method)
    def cached(plan: Planner, *arguments: Hashable) -> Any:
        if (key := (method, plan.fold, plan.replicate, *arguments)) not in plan.cache:
            plan.cache[key] = method(plan, *arguments)
        return plan.cache[key]

    return cast(Method, cached)

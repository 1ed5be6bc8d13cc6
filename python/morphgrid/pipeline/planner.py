"""The base of a plan. Each subject's plan.py adds methods to it, which return tasks."""

from collections.abc import Callable, Hashable
from copy import copy
from functools import wraps
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from morphgrid.engine.task import Task, needs, values
from morphgrid.pipeline.study import Study

DATA = "data"
Planned = TypeVar("Planned", bound=Task)
Method = TypeVar("Method", bound=Callable[..., Any])


class Planner:
    """With folds, each has a planner of its own. The tasks that need its speech go to folds/<name>/."""

    def __init__(self: Self, study: Study, data_folders: tuple[Path, ...] = ()) -> None:
        self.study = study
        self.data_folders = data_folders
        self.fold = ""
        self.whole: Self = self
        self.answers: dict[Hashable, Any] = {}
        self._tasks: dict[str, Task] = {}
        self.folds: list[Self] = []
        for name in study.speech.folds if study.speech else ():
            self.folds.append(copy(self))
            self.folds[-1].fold = name
        self.folds = self.folds or [self]

    def add(self, name: str, task: Planned, cost: float | None = None) -> Planned:
        """Give a task its folder's name, and return the one task of that name, however often it is added."""
        inputs, folder = needs(task), f"folds/{self.fold}/"
        in_fold = self.fold and (name == DATA or any(need.name.startswith(folder) for need in inputs))
        task.name = folder + name.removeprefix(folder) if in_fold else name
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
        if (key := (method, plan.fold, *arguments)) not in plan.answers:
            plan.answers[key] = method(plan, *arguments)
        return plan.answers[key]

    return cast(Method, remembering)

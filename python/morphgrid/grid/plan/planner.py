"""What every part of a plan shares."""

from pathlib import Path
from typing import Any

from morphgrid.grid.recipe.schema import Recipe
from morphgrid.grid.task import Task


class Planner:
    def __init__(self, recipe: Recipe, data_folders: tuple[Path, ...]) -> None:
        self.recipe = recipe
        self.data_folders = data_folders
        self.sets = ("dev", "test")
        self._tasks: dict[str, Task] = {}

    def task(
        self, name: str, stage: int, job: str, /, cost: float = 1.0, sharded: bool = False, **arguments: Any
    ) -> Task:
        """The one task of this name, however many others ask for it."""
        if name not in self._tasks:
            self._tasks[name] = Task(name, stage, job, arguments, cost, sharded)
        task = self._tasks[name]
        assert task.arguments == arguments, f"two tasks are named {name}"
        return task

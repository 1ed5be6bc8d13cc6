"""Rebuilding a finished run's tasks from their records, since this release might plan them differently."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from morphgrid.engine.store import Store, is_reference
from morphgrid.engine.task import Folder, Source, Task, build, needs, replaced, with_needs
from morphgrid.errors import UserError
from morphgrid.pipeline import folders
from morphgrid.pipeline.data.listening import Listen
from morphgrid.toolchain import require_extra

Wanted = TypeVar("Wanted")


def recorded_task(store: Store, name: str) -> Task:
    """Rebuild the task of this name, and recursively its inputs. Each one's `path` is its existing folder."""
    tasks: dict[str, Task] = {}

    def load(reference: dict[str, Any]) -> Folder:
        if (name := reference.get("$task")) is None:
            return Source(Path(reference["$file"]))
        if name not in tasks:
            if not (record := store.record(name)):
                raise UserError(f"{store.root} has no record of {name}. Run its recipe again.")
            tasks[name] = build(record["class"], replaced(record["fields"], load, is_reference))
            tasks[name].name, tasks[name].path = name, store.root / name
        return tasks[name]

    load({"$task": name})
    return tasks[name]


def upstream(goal: Folder, kind: type[Wanted], subset: str = "") -> Wanted:
    """Return the first task of class `kind` that the goal needs. With `subset`, the first for that set."""
    ending = f"/{subset}" if subset else ""
    return next(task for task in with_needs([goal]) if isinstance(task, kind) and task.name.endswith(ending))


def reading_given_files(tasks: Iterable[Task]) -> list[Task]:
    """Return the tasks that read files which the user computed from the recordings, such as posteriors."""
    return [task for task in tasks if getattr(task, "needs_given_files", False)]


@dataclass
class Replay:
    """Runs the tasks that recognised the set `recorded` again, on the set `subset` of `data`."""

    store: Store
    recorded: str
    data: Path
    subset: str
    scratch: Path
    _made: set[Task] = field(default_factory=set)

    def make(self, goal: Folder) -> Path:
        """Run the tasks that lead from the recordings to the goal, and return the goal's folder."""
        for task in with_needs([goal]):
            if task in self._made:
                continue
            if isinstance(task, Listen) and task.subset == self.recorded:
                if stored := self._stored(task):
                    task.path = stored
                    self._made.add(task)
                    continue
                task.data, task.subset = folders.Speech(self.data), self.subset
            elif self._made.isdisjoint(needs(task)):
                continue
            require_extra(task.extra)
            task.make(self.scratch / str(len(self._made)))
            self._made.add(task)
        return goal.path

    def _stored(self, task: Listen) -> Path | None:
        """Return the folder in which the run already did this task for the new set, or None if it did not."""
        name = f"{task.name.rpartition('/')[0]}/{self.subset}"
        wanted = self.store.record(task.name)["fields"] | {"subset": self.subset}
        is_same = task.data.path == self.data and self.store.record(name).get("fields") == wanted
        return self.store.root / name if is_same and (self.store.root / name).is_dir() else None

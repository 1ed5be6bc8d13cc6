"""Checking which tasks are up to date without running any: for --stage, --dry-run and the results."""

from collections.abc import Sequence
from copy import copy

from morphgrid.engine import code
from morphgrid.engine.store import MISSING, Store
from morphgrid.engine.task import Task, needs
from morphgrid.errors import UserError
from morphgrid.pipeline import STAGES


def require(store: Store, tasks: Sequence[Task]) -> None:
    """Raise an error unless these tasks, which belong to the stages before --stage, are up to date.

    Results from an older release are accepted, if all cells got each step from the same release.
    """
    versions: dict[tuple[int, type, str], str] = {}
    for task in sorted(tasks, key=lambda task: task.stage):
        reason = store.staleness(task, inherited=True)
        for name, version in () if reason else store.current[task]["code"].items():
            # Group by the recorded stage, since releases differ in the stage at which they build the probe.
            if versions.setdefault((store.current[task]["stage"], type(task), name), version) != version:
                reason = f"others like it were made with another version of {code.label(name)}"
        if reason:
            state = "is missing" if reason == MISSING else "is out of date"
            raise UserError(
                f"Stage {task.stage} ({STAGES[task.stage]}) {state} in {store.root}: {task.name}, "
                f"as {reason}. Run with --stage {task.stage}."
            )


def stale_tasks(store: Store, tasks: Sequence[Task]) -> dict[Task, str]:
    """Return the tasks that a run would do, each with the reason."""
    reasons: dict[Task, str] = {}
    for task in tasks:
        waiting = [need.name for need in needs(task) if need in reasons]
        if waiting and store.record(task.name):
            reasons[task] = f"if {waiting[0]} comes out changed"
        elif reason := store.staleness(task):
            reasons[task] = reason
    return reasons


def as_recorded(store: Store, tasks: Sequence[Task]) -> tuple[Store, str]:
    """Return a copy of the store that judges these tasks by their records alone, and the first change found.

    Missing tasks and files are ignored, so that results do not go out of date because a cell failed, or
    because lattices were deleted to save space.
    """
    view, changes = copy(store), []
    view.current = dict(store.current)
    for task in tasks:
        if task not in view.current and (reason := view.staleness(task, look=False)) not in (None, MISSING):
            changes.append(f"{task.name} must be made again, as {reason}")
    return view, next(iter(changes), "some tasks must be made again")

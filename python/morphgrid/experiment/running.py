"""A whole run: plan the recipe, check the earlier stages, run the stale tasks, and publish the results."""

import os
import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from rich.console import Console

from morphgrid.engine import code
from morphgrid.engine.pools.base import Pool
from morphgrid.engine.pools.launcher import LauncherPool
from morphgrid.engine.pools.local import LocalPool
from morphgrid.engine.progress import Progress
from morphgrid.engine.scheduler import Failure, Scheduler
from morphgrid.engine.task import Source, Task, found, values, with_needs
from morphgrid.errors import MorphgridError, UserError
from morphgrid.experiment import published
from morphgrid.experiment.folder import ExperimentFolder
from morphgrid.experiment.staleness import require, stale_tasks
from morphgrid.files import write_json
from morphgrid.pipeline import STAGES
from morphgrid.pipeline.data.sources import DataSet
from morphgrid.pipeline.results.plan import RANKING, REPORT, Plan
from morphgrid.recipe.loading import find_recipe, load_recipe
from morphgrid.toolchain import require_extra


class TasksFailedError(MorphgridError):
    """Some tasks failed. The tasks that did not depend on them have finished."""

    def __init__(self, failures: Sequence[Failure]) -> None:
        # If every cell fails, so do the ranking and the report. Hide those two, unless nothing else failed.
        self.failures = list(failures)
        if any(failure.task.name == RANKING for failure in failures):
            for last in (REPORT, RANKING):
                self.failures = [other for other in self.failures if other.task.name != last] or self.failures
        self.exit_status = min(failure.exit_status for failure in self.failures)
        messages = (
            f"Task {task.name} failed: {cause}\nIts log: {log}" for task, cause, log, _ in self.failures
        )
        super().__init__("\n\n".join(messages))


class Outcome(NamedTuple):
    published: published.Published
    error: TasksFailedError | None


class Run:
    """Some stages of a recipe, given by its name or file, in one experiment folder."""

    def __init__(
        self,
        recipe: str,
        settings: Sequence[str],
        exp: Path | None,
        data: Path,
        stages: Collection[int],
        cmd: str,
        jobs: int | None,
    ) -> None:
        path = find_recipe(recipe, Path.cwd())
        self._recipe = load_recipe(path, settings)
        self.exp, self._cmd = exp or Path("exp", path.stem), cmd
        code.version.cache_clear()  # A notebook may have run before, and the code been edited since.
        self._tasks = Plan(self._recipe.study(), (data.resolve(), self.exp.resolve() / "downloads")).tasks()
        self._earlier = [task for task in self._tasks if task.stage < min(stages)]
        self.wanted = [task for task in self._tasks if task.stage in stages]
        self._check_sources()
        self._folder, self._pool = ExperimentFolder(self.exp), _pool(cmd, self.exp, jobs)

    def stale(self) -> dict[Task, str]:
        """Return the tasks that would run, each with the reason, and change nothing."""
        require(self._folder, self._earlier)
        return stale_tasks(self._folder, self.wanted)

    def start(self) -> Outcome:
        """Run the stale tasks, showing progress on standard error."""
        folder = self._folder
        if not self.exp.exists():
            require(folder, self._earlier)
        for extra in {task.extra for task in self.wanted}:
            require_extra(extra)
        with folder.locked():
            require(folder, self._earlier)
            published.outdate(folder, self._tasks)
            write_json(self.exp / "recipe.json", self._recipe.model_dump(mode="json", exclude_unset=True))
            # A notebook claims to be a terminal, but cannot redraw the bars.
            terminal = None if sys.stderr.isatty() else False
            console = Console(stderr=True, force_jupyter=False, force_terminal=terminal)
            with Progress(self.wanted, STAGES, console) as progress:
                failures = self._schedule(progress)
            shown = published.publish(folder, self._recipe, self._tasks)
        return Outcome(shown, TasksFailedError(failures) if failures else None)

    def _schedule(self, progress: Progress) -> list[Failure]:
        # Downloads run on this machine, since compute nodes may have no network.
        here = [task for task in self.wanted if task.stage == 0 and self._cmd != "local"]
        failures = Scheduler(self._folder, _pool("local", self.exp, None), progress).run(here)
        rest = [task for task in self.wanted if task not in here]
        checks = with_needs(task for task in rest if task.checks_input)
        failures += Scheduler(self._folder, self._pool, progress).run([t for t in rest if t in checks])
        if any(failure.task in checks for failure in failures):
            return failures
        return failures + Scheduler(self._folder, self._pool, progress).run(
            [t for t in rest if t not in checks]
        )

    def _check_sources(self) -> None:
        for task in self.wanted:
            for source in found(values(task), lambda value: isinstance(value, Source)):
                if not (path := source.path).exists() and not isinstance(source, DataSet):
                    raise UserError(f"{path} does not exist. The recipe names it for {task.name}.")
                if self.exp.resolve().is_relative_to(path.resolve()):
                    raise UserError(
                        f"{self.exp} lies in {path}, so results would be read as data. Give --exp elsewhere."
                    )


def _pool(cmd: str, exp: Path, jobs: int | None) -> Pool:
    if cmd == "slurm":
        from morphgrid.engine.pools.slurm import SlurmPool

        return SlurmPool(exp, jobs)
    jobs = jobs or len(os.sched_getaffinity(0))
    return LocalPool(jobs) if cmd == "local" else LauncherPool(cmd, exp, jobs)

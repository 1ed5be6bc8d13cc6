"""What the scheduler needs of a pool, and the script that starts a task on any machine."""

import os
import shlex
import sys
from abc import ABC, abstractmethod
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from morphgrid import user_cache
from morphgrid.engine.task import CORES, Resources
from morphgrid.engine.whole import write_whole
from morphgrid.files import write_lines
from morphgrid.resources import ROOT

# Results must not depend on hash order or on the locale.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "PYDANTIC_DISABLE_PLUGINS": "1"}


class Job(NamedTuple):
    """One process: a task, or one of its shards."""

    script: Path
    log: Path
    stage: int
    resources: Resources

    @property
    def folder(self) -> Path:
        """The job's folder, which holds its order, its script and its outcome."""
        return self.script.parent


class Pool(ABC):
    """A place to run jobs: this machine, or a cluster."""

    capacity: int
    """The most jobs at once."""
    runs_shards = True
    """Whether a task's shards run as separate jobs, so that they can use several nodes."""

    def has_room(self, wanted: Resources, running: Collection[Job]) -> bool:
        """Whether another job may start beside those that run."""
        return len(running) < self.capacity

    @abstractmethod
    def start(self, job: Job) -> None: ...

    @abstractmethod
    def wait(self) -> tuple[Job, str]:
        """Wait for a job to end. Return it, and the cause of failure to show if it wrote no outcome."""

    @abstractmethod
    def cancel(self, jobs: Collection[Job]) -> None:
        """End these jobs. `wait` will not return them."""


def write_script(root: Path, folder: Path, log: Path) -> Path:
    """Write and return the script that runs the order in `folder`. `folder` and `log` start at `root`."""
    script = root.resolve() / folder / "task.sh"
    settings = _ENVIRONMENT | {
        "PATH": os.environ["PATH"],
        "MORPHGRID_ALLOW_COMMANDS": os.environ.get("MORPHGRID_ALLOW_COMMANDS", ""),
        "MORPHGRID_CORES": str(folder / CORES),
        **user_cache.settings(),
    }
    if routines := os.environ.get("OPENBLAS_CORETYPE"):
        settings["OPENBLAS_CORETYPE"] = routines
    command = [sys.executable, "-P", "-m", "morphgrid.engine.worker", str(folder / "order.json")]
    write_lines(
        script,
        [
            f"cd {shlex.quote(str(root.resolve()))} || exit",
            *(f"export {name}={shlex.quote(value)}" for name, value in settings.items()),
            f". {shlex.quote(str(ROOT / 'utils/arithmetic.sh'))}",
            f'exec {shlex.join(command)} "$@" >>{shlex.quote(str(log))} 2>&1',
        ],
    )
    return script


def allow_cores(script: Path, cores: int) -> None:
    """Tell a job how many cores it may use from now on."""
    write_whole(script.with_name(CORES), f"{cores}\n")

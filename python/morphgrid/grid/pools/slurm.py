"""Running tasks on Slurm: those of a stage that are ready together go as one job array."""

import shutil
import subprocess
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import submitit
from pydantic import Field

from morphgrid.errors import UserError
from morphgrid.grid.pools.base import allow_cores
from morphgrid.grid.recipe.fields import Count, Section
from morphgrid.grid.recipe.loading import validated
from morphgrid.grid.recipe.tree import read_tree
from morphgrid.grid.task import Task
from morphgrid.resources import ROOT

PROFILE = Path("conf/slurm.yaml")
_POLL_SECONDS = 0.3
_QUEUE_SECONDS = 5
_FILE_SYSTEM_SECONDS = 60
"""How long a finished job's files may take to show on a network file system."""
_ENDINGS = {
    "TIMEOUT": f"ran out of time. Raise `minutes` in {PROFILE}",
    "OUT_OF_MEMORY": f"ran out of memory. Raise `megabytes` in {PROFILE}",
    "CANCELLED": "was cancelled",
    "FAILED": "failed",
    "NODE_FAIL": "lost its node",
    "BOOT_FAIL": "lost its node",
    "DEADLINE": "passed its deadline",
    "PREEMPTED": "was pre-empted",
}


class Resources(Section):
    cores: Count | None = None
    megabytes: Count | None = None
    minutes: Count | None = None


class Profile(Resources):
    partition: str | None = None
    account: str | None = None
    jobs: Count = 100
    stages: dict[int, Resources] = Field({})
    sbatch: dict[str, str] = Field({})


class _Job(NamedTuple):
    id: str
    folder: Path


class SlurmPool:
    def __init__(self, root: Path, jobs: int | None) -> None:
        if not shutil.which("sbatch"):
            raise UserError("--cmd slurm needs Slurm's sbatch on PATH. Run it on the cluster's login node.")
        path = PROFILE if PROFILE.is_file() else ROOT / PROFILE
        self._profile = validated(Profile, read_tree(path.resolve()), path)
        self._logs = root.resolve() / "log/slurm"
        self.capacity = jobs or self._profile.jobs
        self._waiting: list[tuple[Task, Path]] = []
        self._jobs: dict[Task, _Job] = {}
        self._ended: dict[Task, tuple[float, str]] = {}
        self._asked = 0.0

    def start(self, task: Task, script: Path) -> None:
        self._waiting.append((task, script))

    def wait(self) -> tuple[Task, str]:
        self._submit()
        while True:
            for task, job in self._jobs.items():
                deadline, how = self._ended.get(task, (float("inf"), "left no result"))
                if (job.folder / "outcome.json").exists() or time.monotonic() > deadline:
                    del self._jobs[task]
                    return task, f"Slurm job {job.id} {how}. Slurm's own messages are in {self._logs}."
            time.sleep(_POLL_SECONDS)
            if time.monotonic() > self._asked + _QUEUE_SECONDS:
                self._look_at_queue()

    def cancel(self) -> None:
        if self._jobs:
            subprocess.run(["scancel", "--quiet", *(job.id for job in self._jobs.values())], check=False)
            self._jobs.clear()

    def _submit(self) -> None:
        arrays = defaultdict[tuple[int, bool], list[tuple[Task, Path]]](list)
        while self._waiting:
            task, script = self._waiting.pop(0)
            arrays[task.stage, task.sharded].append((task, script))
        for (stage, sharded), members in arrays.items():
            profile = self._profile
            own = profile.model_copy(
                update=profile.stages.get(stage, Resources()).model_dump(exclude_none=True)
            )
            cores = (own.cores or 1) if sharded else 1
            executor = submitit.SlurmExecutor(self._logs, max_num_timeout=0)
            executor.update_parameters(
                job_name=f"morphgrid-{stage}",
                partition=profile.partition,
                account=profile.account,
                time=own.minutes,
                mem=own.megabytes and f"{own.megabytes}M",
                cpus_per_task=cores,
                signal_delay_s=1,
                array_parallelism=self.capacity,
                additional_parameters=profile.sbatch,
            )
            for _, script in members:
                allow_cores(script, cores)
            try:
                jobs = executor.map_array(subprocess.call, [["bash", str(script)] for _, script in members])
            except submitit.core.utils.FailedJobError as error:
                raise UserError(
                    f"Slurm refused the jobs of stage {stage}. Check {PROFILE}. {error}"
                ) from error
            for (task, script), job in zip(members, jobs, strict=True):
                self._jobs[task] = _Job(job.job_id, script.parent)

    def _look_at_queue(self) -> None:
        """squeue remembers a job for some minutes after its end, and needs no accounting database."""
        self._asked = time.monotonic()
        command = ["squeue", "--me", "--all", "--noheader", "--array", "--states=all", "--format=%i %T"]
        answer = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        if answer.returncode:  # A busy controller. The jobs go on, and it is asked again.
            return
        states = dict(line.split() for line in answer.stdout.splitlines())
        for task, job in self._jobs.items():
            state = states.get(job.id, "COMPLETED")
            if state in _ENDINGS:
                self._ended[task] = self._asked, _ENDINGS[state]
            elif state == "COMPLETED":
                self._ended.setdefault(task, (self._asked + _FILE_SYSTEM_SECONDS, "ended without a result"))

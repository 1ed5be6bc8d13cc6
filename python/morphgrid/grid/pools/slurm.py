"""Running tasks on Slurm: those of a stage that are ready together go as one job array."""

import re
import shutil
import subprocess
import time
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

import submitit
from pydantic import Field

from morphgrid.errors import UserError
from morphgrid.grid.pools.base import Job, allow_cores
from morphgrid.grid.recipe.fields import Count, Section
from morphgrid.grid.recipe.loading import validated
from morphgrid.grid.recipe.tree import read_tree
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


class SlurmPool:
    spreads = True

    def __init__(self, root: Path, jobs: int | None) -> None:
        if not shutil.which("sbatch"):
            raise UserError("--cmd slurm needs Slurm's sbatch on PATH. Run it on the cluster's login node.")
        path = PROFILE if PROFILE.is_file() else ROOT / PROFILE
        self._profile = validated(Profile, read_tree(path.resolve()), path)
        self._logs = root.resolve() / "log/slurm"
        self.capacity = jobs or self._profile.jobs
        self._waiting: list[Job] = []
        self._ids: dict[Job, str] = {}
        self._ended: dict[Job, tuple[float, str]] = {}
        self._asked = 0.0

    def start(self, job: Job) -> None:
        self._waiting.append(job)

    def wait(self) -> tuple[Job, str]:
        while True:
            for job in self._ids:
                deadline, how = self._ended.get(job, (float("inf"), "left no result"))
                if job.script.with_name("outcome.json").exists() or time.monotonic() > deadline:
                    number = self._ids.pop(job)
                    return job, f"Slurm job {number} {how}. Slurm's own messages are in {self._logs}."
            # Only now, so that what several ended jobs made ready goes as one array.
            self._submit()
            time.sleep(_POLL_SECONDS)
            if time.monotonic() > self._asked + _QUEUE_SECONDS:
                self._look_at_queue()

    def cancel(self, jobs: Collection[Job]) -> None:
        self._waiting = [job for job in self._waiting if job not in jobs]
        if numbers := [self._ids.pop(job) for job in self._ids.keys() & jobs]:
            subprocess.run(["scancel", "--quiet", *numbers], check=False)

    def _submit(self) -> None:
        arrays = defaultdict[tuple[int, bool], list[Job]](list)
        while self._waiting:
            job = self._waiting.pop(0)
            arrays[job.stage, job.sharded].append(job)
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
                array_parallelism=self.capacity,
                # submitit's own warning signal would end a job up to a minute early, and as a plain failure.
                additional_parameters={"signal": "URG@1"} | profile.sbatch,
            )
            for job in members:
                allow_cores(job.script, cores)
            commands = [["bash", str(job.script)] for job in members]
            try:
                queued = executor.map_array(subprocess.check_call, commands)
            except submitit.core.utils.FailedJobError as error:
                raise UserError(
                    f"Slurm refused the jobs of stage {stage}. Check {PROFILE}. {error}"
                ) from error
            self._ids |= {job: entry.job_id for job, entry in zip(members, queued, strict=True)}

    def _look_at_queue(self) -> None:
        """squeue remembers a job for some minutes after its end, and needs no accounting database."""
        self._asked = time.monotonic()
        command = ["squeue", "--me", "--all", "--noheader", "--array", "--states=all", "--format=%i %T"]
        answer = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        if answer.returncode:  # A busy controller. The jobs go on, and it is asked again.
            return
        states = dict(line.split() for line in answer.stdout.splitlines())
        for job, number in self._ids.items():
            state = states.get(number, "COMPLETED")
            if state in _ENDINGS:
                ending = _ENDINGS["OUT_OF_MEMORY" if self._lacked_memory(number) else state]
                self._ended[job] = self._asked, ending
            elif state == "COMPLETED":
                self._ended.setdefault(job, (self._asked + _FILE_SYSTEM_SECONDS, "ended without a result"))

    def _lacked_memory(self, number: str) -> bool:
        """A cluster that polls its jobs' memory, instead of using cgroups, says so only in the job's log."""
        logs = self._logs.glob(f"{number}_0_log.err")
        return any(re.search(rb"(?i)exceeded job memory limit|oom.kill", log.read_bytes()) for log in logs)

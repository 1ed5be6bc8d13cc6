"""Running tasks on Slurm. The tasks of a stage that are ready together are submitted as one job array."""

import re
import shlex
import shutil
import sys
import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path

from pydantic import Field

from morphgrid.engine import outcomes
from morphgrid.engine.pools.base import Job, Pool, allow_cores
from morphgrid.engine.pools.slurm_commands import RefusedError, SlurmCommands
from morphgrid.engine.task import Resources
from morphgrid.errors import UserError
from morphgrid.resources import ROOT
from morphgrid.settings.fields import Count, Section
from morphgrid.settings.tree import read_tree, validated

PROFILE = Path("conf/slurm.yaml")
_POLL_SECONDS = 0.3
_QUEUE_SECONDS = 5
_GRACE_SECONDS = 60
"""How long a job that seems to have ended may take to show its files, or to show in the queue again."""
_ENDINGS = {
    "TIMEOUT": f"ran out of time. Raise `minutes` in {PROFILE}",
    "OUT_OF_MEMORY": f"ran out of memory. Raise `megabytes` in {PROFILE}",
    "CANCELLED": "was cancelled",
    "FAILED": "failed",
    "DEADLINE": "passed its deadline",
}
_UNLISTED = ""
_SEEMING_ENDINGS = {
    "COMPLETED": "ended without a result",
    _UNLISTED: "left the queue without a result",
    "NODE_FAIL": "lost its node",
    "BOOT_FAIL": "lost its node",
    "PREEMPTED": "was pre-empted",
}
"""States that count as an ending only after `_GRACE_SECONDS`, since the job or its files may still appear."""
_STUCK = re.compile(r"^Partition|PerJob|MaxMemPer|BadConstraints|Invalid|NotAllowed|[Hh]eld")
"""Reasons for which a pending job may never start. By default, Slurm accepts such jobs all the same."""


class Limits(Section):
    cores: Count | None = None
    megabytes: Count | None = None
    minutes: Count | None = None


class StageLimits(Limits):
    least_megabytes: Count | None = None


class Profile(Limits):
    partition: str | None = None
    account: str | None = None
    jobs: Count = 100
    outage_seconds: Count = 900
    stages: dict[int, StageLimits] = Field({})
    sbatch: dict[str, str] = Field({})
    gpu: dict[str, str] | None = None


class SlurmPool(Pool):
    def __init__(self, root: Path, jobs: int | None) -> None:
        for program in ("sbatch", "squeue", "scancel"):
            if not shutil.which(program):
                raise UserError(
                    f"--cmd slurm needs Slurm's {program} on PATH. Run it on the cluster's login node."
                )
        path = PROFILE if PROFILE.is_file() else ROOT / PROFILE
        self._profile = validated(Profile, read_tree(path.resolve()), path)
        self._logs = root.resolve() / "log/slurm"
        self.capacity = jobs or self._profile.jobs
        self._slurm = SlurmCommands(
            self._profile.outage_seconds,
            "When it works again, run the same command: finished tasks are kept. "
            f"To wait through longer outages, raise `outage_seconds` in {PROFILE}.",
        )
        self._waiting: list[Job] = []
        self._ids: dict[Job, str] = {}
        self._ended: dict[Job, str] = {}
        self._absent_since: dict[Job, float] = {}
        self._reasons_told: set[str] = set()
        self._asked = 0.0

    def start(self, job: Job) -> None:
        self._waiting.append(job)

    def wait(self) -> tuple[Job, str]:
        while True:
            for job in self._ids:
                # A failure counts only once the job has ended, since Slurm may yet start it again.
                if job in self._ended or outcomes.succeeded(job.folder):
                    number, how = self._ids.pop(job), self._ended.pop(job, "left no result")
                    return job, f"Slurm job {number} {how}. Slurm's own messages are in {self._logs}."
            # Submit only when all ended jobs have been returned, so that their successors form one array.
            self._submit()
            time.sleep(_POLL_SECONDS)
            if time.monotonic() > self._asked + _QUEUE_SECONDS:
                self._look_at_queue()

    def cancel(self, jobs: Collection[Job]) -> None:
        self._waiting = [job for job in self._waiting if job not in jobs]
        if numbers := [self._ids.pop(job) for job in self._ids.keys() & jobs]:
            self._slurm.cancel(numbers)

    def _submit(self) -> None:
        arrays = defaultdict[tuple[int, Resources], list[Job]](list)
        while self._waiting:
            job = self._waiting.pop(0)
            arrays[job.stage, job.resources].append(job)
        for (stage, resources), members in arrays.items():
            try:
                number = self._submit_array(stage, resources, members)
            except RefusedError as error:
                raise UserError(
                    f"Slurm refused the jobs of stage {stage}. Check {PROFILE}. {error}"
                ) from error
            self._ids |= {job: f"{number}_{index}" for index, job in enumerate(members)}

    def _submit_array(self, stage: int, wanted: Resources, members: Sequence[Job]) -> str:
        profile = self._profile
        limits = profile.stages.get(stage, StageLimits())
        cores = min(limits.cores or profile.cores or 1, wanted.cores)
        least = max(profile.megabytes or 0, limits.least_megabytes or 0, wanted.megabytes)
        megabytes = limits.megabytes or least
        extra = profile.sbatch | (self._gpu_options if wanted.gpu else {})
        for job in members:
            allow_cores(job.script, cores)
        request = {
            "job-name": f"morphgrid-{stage}",
            "partition": profile.partition,
            "account": profile.account,
            "time": limits.minutes or profile.minutes,
            "mem": f"{megabytes}M" if megabytes else None,
            "cpus-per-task": cores,
        } | {name.replace("_", "-"): value for name, value in extra.items()}
        options = {name: value for name, value in request.items() if value is not None} | {
            "nodes": 1,
            "ntasks": 1,
            "array": f"0-{len(members) - 1}",
            "output": f"{str(self._logs).replace('%', '%%')}/%A_%a.log",
            "open-mode": "append",
        }
        self._logs.mkdir(parents=True, exist_ok=True)
        # Slurm runs a batch script once, where srun would start a copy for each task that fits.
        scripts = shlex.join(str(job.script) for job in members)
        script = f'#!/bin/bash\nscripts=({scripts})\nexec bash "${{scripts[SLURM_ARRAY_TASK_ID]}}"\n'
        return self._slurm.submit(options, script)

    @cached_property
    def _gpu_options(self) -> dict[str, str]:
        """The options for a task that can use a GPU: the user's, or one GPU if its partition has any."""
        profile = self._profile
        if profile.gpu is not None:
            return profile.gpu
        has_gpus = self._slurm.has_gpus(profile.sbatch.get("partition") or profile.partition)
        return {"gres": "gpu:1"} if has_gpus and "gres" not in profile.sbatch else {}

    def _look_at_queue(self) -> None:
        """Note which jobs have ended. This needs no accounting database."""
        states = self._slurm.states()
        self._asked = now = time.monotonic()
        for job, number in self._ids.items():
            state, reason = states.get(number, (_UNLISTED, ""))
            if state in _ENDINGS:
                state = "OUT_OF_MEMORY" if self._lacked_memory(number) else state
                self._ended[job] = _ENDINGS[state]
                if state != "FAILED":  # The job saw only that one of its programs was killed.
                    outcomes.forget_failure(job.folder)
            elif state not in _SEEMING_ENDINGS:
                self._absent_since.pop(job, None)
                self._tell_if_stuck(number, reason)
            elif state == "COMPLETED" and outcomes.failed(job.folder):
                self._ended[job] = _ENDINGS["FAILED"]
            elif now - self._absent_since.setdefault(job, now) > _GRACE_SECONDS:
                self._ended[job] = _SEEMING_ENDINGS[state]
                self._slurm.cancel([number])  # It may still be running, though squeue does not list it.

    def _tell_if_stuck(self, number: str, reason: str) -> None:
        """Warn that a job may never start, once for each reason.

        The run keeps waiting, since the job may be released or changed, or start in another partition.
        """
        if _STUCK.search(reason) and reason not in self._reasons_told:
            self._reasons_told.add(reason)
            print(
                f"Slurm job {number} may never start: its reason for waiting is {reason}. "
                f"If it asks for more than you may have, interrupt the run and change {PROFILE}.",
                file=sys.stderr,
            )

    def _lacked_memory(self, number: str) -> bool:
        """Whether the job's log says that it ran out of memory.

        A cluster that polls its jobs' memory, instead of using cgroups, reports this nowhere else.
        """
        log = self._logs / f"{number}.log"
        return log.is_file() and bool(re.search(rb"(?i)exceeded.* memory limit|oom.kill", log.read_bytes()))

"""Running tasks through a launcher of Kaldi's kind, such as queue.pl: `LAUNCHER JOB=1:N log command`."""

import os
import re
import shlex
import shutil
import signal
import subprocess
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from morphgrid.engine.pools.base import Job, allow_cores
from morphgrid.engine.pools.processes import Processes
from morphgrid.errors import UserError

_GRACE_SECONDS = 5


class LauncherPool(Processes):
    def __init__(self, launcher: str, root: Path, jobs: int) -> None:
        super().__init__()
        self.capacity = jobs
        try:
            self._command = shlex.split(launcher)
        except ValueError as error:
            raise UserError(f"--cmd {launcher}: {error}.") from error
        if not self._command or not shutil.which(self._command[0]):
            raise UserError(f"--cmd '{launcher}' is not `local`, `slurm`, or a launcher that can be found.")
        if re.search(r"[^\w@%+=:,./-]|JOB", str(root.resolve())):
            raise UserError(
                f"A launcher hands paths to a shell, so {root.resolve()} will not do. Choose a plain --exp."
            )
        threads = re.search(r"--num-threads[ =]+(\d+)", launcher)
        self._cores = int(threads[1]) if threads else 1

    def start(self, job: Job) -> None:
        allow_cores(job.script, self._cores)
        log = job.log.resolve().with_suffix(".launcher.JOB.log")
        self.spawn(job, [*self._command, "JOB=1:1", str(log), "bash", str(job.script)])

    def wait(self) -> tuple[Job, str]:
        job, status = self.reap()
        said = job.script.with_name("launch.log").read_text(encoding="utf-8", errors="replace").split("\n")
        return job, f"{self._command[0]} ended with status {status}. {' '.join(said[-4:])}".strip()

    def cancel(self, jobs: Collection[Job]) -> None:
        """Whether an interrupted launcher takes its job off the queue is up to it."""
        processes = [self.running[job] for job in self.running.keys() & jobs]
        for process in processes:
            os.killpg(process.pid, signal.SIGINT)
        for process in processes:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_GRACE_SECONDS)
        super().cancel(jobs)

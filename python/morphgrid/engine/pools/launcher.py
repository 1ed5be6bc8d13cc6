"""Running tasks through a launcher of Kaldi's kind, such as queue.pl: `LAUNCHER JOB=1:N log command`."""

import os
import queue
import re
import shlex
import shutil
import signal
import subprocess
import threading
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from morphgrid.engine.pools.base import Job, Pool, allow_cores
from morphgrid.errors import UserError

_GRACE_SECONDS = 5
_MESSAGES = "launch.log"
"""The file in a job's folder that holds what the launcher printed."""


class LauncherPool(Pool):
    """Starts the launcher once per job, in a new process group, so that killing it leaves nothing behind."""

    def __init__(self, launcher: str, root: Path, jobs: int) -> None:
        self.capacity = jobs
        self._running: dict[Job, subprocess.Popen[bytes]] = {}
        self._ended: queue.Queue[Job] = queue.Queue()
        try:
            self._command = shlex.split(launcher)
        except ValueError as error:
            raise UserError(f"--cmd {launcher}: {error}.") from error
        if not self._command or not shutil.which(self._command[0]):
            raise UserError(f"--cmd '{launcher}' is not `local`, `slurm`, or a launcher that can be found.")
        if re.search(r"[^\w@%+=:,./-]|JOB", str(root.resolve())):
            raise UserError(
                f"A launcher hands paths to a shell, so it cannot use {root.resolve()}. "
                "Choose an --exp whose path has no spaces, shell characters or the word JOB."
            )
        threads = re.search(r"--num-threads[ =]+(\d+)", launcher)
        self._cores = int(threads[1]) if threads else 1

    def start(self, job: Job) -> None:
        allow_cores(job.script, self._cores)
        log = job.log.resolve().with_suffix(".launcher.JOB.log")
        command = [*self._command, "JOB=1:1", str(log), "bash", str(job.script)]
        with (job.folder / _MESSAGES).open("wb") as messages:
            process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=messages, stderr=messages, start_new_session=True
            )
        self._running[job] = process

        def watch() -> None:
            # Do not reap the process yet, so that its id cannot be reused before its group is killed.
            with suppress(ChildProcessError):
                os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
            self._ended.put(job)

        threading.Thread(target=watch, daemon=True).start()

    def wait(self) -> tuple[Job, str]:
        while (job := self._ended.get()) not in self._running:  # Skip the jobs that were cancelled.
            pass
        status = _kill(self._running.pop(job))
        lines = (job.folder / _MESSAGES).read_text(encoding="utf-8", errors="replace").split("\n")
        return job, f"{self._command[0]} ended with status {status}. {' '.join(lines[-4:])}".strip()

    def cancel(self, jobs: Collection[Job]) -> None:
        """Interrupt these jobs' launchers, then kill them. A launcher may leave its job in the queue."""
        processes = [self._running[job] for job in self._running.keys() & jobs]
        for process in processes:
            os.killpg(process.pid, signal.SIGINT)
        for process in processes:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_GRACE_SECONDS)
        for job in self._running.keys() & jobs:
            _kill(self._running.pop(job))


def _kill(process: subprocess.Popen[bytes]) -> int:
    """Kill a launcher and everything that it started, and return its exit status."""
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    return process.returncode

"""Running a command for each job."""

import os
import queue
import signal
import subprocess
import threading
from collections.abc import Collection
from contextlib import suppress

from morphgrid.engine.pools.base import Job, Pool


class Processes(Pool):
    """A command per job, each in a process group of its own, so that ending it leaves nothing behind."""

    def __init__(self) -> None:
        self.running: dict[Job, subprocess.Popen[bytes]] = {}
        self._ended: queue.Queue[Job] = queue.Queue()

    def spawn(self, job: Job, command: list[str]) -> None:
        with job.script.with_name("launch.log").open("wb") as messages:
            process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=messages, stderr=messages, start_new_session=True
            )
        self.running[job] = process

        def watch() -> None:
            # Leave it unreaped, so that its id still names its own process group when that is ended.
            with suppress(ChildProcessError):
                os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
            self._ended.put(job)

        threading.Thread(target=watch, daemon=True).start()

    def reap(self) -> tuple[Job, int]:
        while (job := self._ended.get()) not in self.running:  # It was cancelled.
            pass
        return job, _end(self.running.pop(job))

    def cancel(self, jobs: Collection[Job]) -> None:
        for job in self.running.keys() & jobs:
            _end(self.running.pop(job))


def _end(process: subprocess.Popen[bytes]) -> int:
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    return process.returncode

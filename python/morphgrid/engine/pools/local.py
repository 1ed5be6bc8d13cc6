"""Running tasks as processes of this machine."""

import os
import queue
import signal
import subprocess
import threading
from collections.abc import Collection
from contextlib import suppress

from morphgrid.engine.pools.base import Job, Pool, allow_cores
from morphgrid.engine.task import Resources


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


class LocalPool(Processes):
    """One core per task. Cores that no task wants are lent to the tasks that can use several."""

    runs_shards = False

    def __init__(self, cores: int) -> None:
        super().__init__()
        self.capacity = cores

    def has_room(self, wanted: Resources, running: Collection[Job]) -> bool:
        """Whether a core is free, and the GPU and memory that the job asks for."""
        together = [wanted, *(job.resources for job in running)]
        megabytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 20
        fits = sum(own.gpu for own in together) <= 1 and sum(own.megabytes for own in together) <= megabytes
        return not running or (fits and super().has_room(wanted, running))

    def start(self, job: Job) -> None:
        allow_cores(job.script, 1)
        self.spawn(job, ["bash", str(job.script), "--tethered"])

    def wait(self) -> tuple[Job, str]:
        borrowers = [job for job in self.running if job.resources.cores > 1]
        idle = self.capacity - len(self.running)
        for rank, job in enumerate(borrowers):
            share = 1 + idle // len(borrowers) + (rank < idle % len(borrowers))
            allow_cores(job.script, min(share, job.resources.cores))
        job, status = self.reap()
        if status == -signal.SIGKILL:
            return job, "it was killed, most likely for lack of memory. Lower --nj."
        return job, f"its process ended with status {status}."


def _end(process: subprocess.Popen[bytes]) -> int:
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    return process.returncode

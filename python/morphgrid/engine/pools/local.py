"""Running tasks as processes of this machine."""

import os
import signal
import subprocess
import time
from collections.abc import Collection
from contextlib import suppress
from multiprocessing import Pipe
from pathlib import Path

from morphgrid.engine.pools.base import Job, Pool, allow_cores
from morphgrid.engine.task import Resources


class LocalPool(Pool):
    """Gives each task one core, and lends the idle cores to the tasks that can use several.

    The jobs are forks of one server, each in a process group of its own. See `engine/forks.py`.
    """

    runs_shards = False

    def __init__(self, cores: int) -> None:
        self.capacity = cores
        self.running: dict[Path, Job] = {}
        self._server: _Server | None = None
        self._statuses: dict[Path, int] = {}
        """The exit statuses of the jobs that have ended, but that `wait` has not returned yet."""

    def has_room(self, wanted: Resources, running: Collection[Job]) -> bool:
        """Whether a core is free, and the GPU and memory that the job asks for."""
        together = [wanted, *(job.resources for job in running)]
        megabytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 20
        fits = sum(ask.gpu for ask in together) <= 1 and sum(ask.megabytes for ask in together) <= megabytes
        return not running or (fits and super().has_room(wanted, running))

    def start(self, job: Job) -> None:
        allow_cores(job.script, 1)
        self._server = self._server or _Server(job)
        self.running[job.folder] = job
        self._server.send((job.folder, job.log.resolve()))

    def wait(self) -> tuple[Job, str]:
        borrowers = [job for job in self.running.values() if job.resources.cores > 1]
        idle = self.capacity - len(self.running)
        for rank, job in enumerate(borrowers):
            share = 1 + idle // len(borrowers) + (rank < idle % len(borrowers))
            allow_cores(job.script, min(share, job.resources.cores))
        while not self._statuses:
            self._listen()
        folder, status = self._statuses.popitem()
        job = self.running.pop(folder)
        if status == -signal.SIGKILL:
            return job, "it was killed, most likely for lack of memory. Lower --nj."
        return job, f"its process ended with status {status}."

    def cancel(self, jobs: Collection[Job]) -> None:
        folders = self.running.keys() & {job.folder for job in jobs}
        if folders == self.running.keys():  # The scheduler always ends by cancelling every running job.
            self._stop_server()
        for folder in folders:
            if self._server:
                self._server.send((folder, None))
            while folder not in self._statuses:
                self._listen()
            del self.running[folder], self._statuses[folder]

    def _listen(self) -> None:
        assert self._server
        try:
            folder, status = self._server.connection.recv()
        except (EOFError, ConnectionError):
            self._stop_server()
        else:
            self._statuses[folder] = status

    def _stop_server(self) -> None:
        """Stop the server. Its running jobs end with it, and are given its exit status."""
        if server := self._server:
            self._server = None
            server.send(None)
            server.connection.close()
            self._statuses = dict.fromkeys(self.running, server.process.wait()) | self._statuses


class _Server:
    """The fork server. It is started by the first job's script, which sets the environment for all jobs."""

    def __init__(self, first: Job) -> None:
        launched = time.time()
        self.connection, other_end = Pipe()
        with other_end, first.log.open("ab") as log:
            self.process = subprocess.Popen(
                ["bash", str(first.script), "--serve"],
                stdin=other_end.fileno(),
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.send(launched)

    def send(self, message: object) -> None:
        with suppress(ConnectionError):  # If the server has died, `_listen` will notice.
            self.connection.send(message)

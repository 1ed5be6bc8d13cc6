"""Running tasks as processes of this machine."""

import os
import queue
import signal
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

from morphgrid.grid.pools.base import allow_cores
from morphgrid.grid.task import Task


class Processes:
    """A command per task, each in a process group of its own, so that ending it leaves nothing behind."""

    def __init__(self) -> None:
        self.running: dict[Task, tuple[subprocess.Popen[bytes], Path]] = {}
        self._ended: queue.Queue[Task] = queue.Queue()

    def spawn(self, task: Task, script: Path, command: list[str]) -> None:
        with script.with_name("launch.log").open("wb") as messages:
            process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=messages, stderr=messages, start_new_session=True
            )
        self.running[task] = process, script

        def watch() -> None:
            # Leave it unreaped, so that its id still names its own process group when that is ended.
            with suppress(ChildProcessError):
                os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
            self._ended.put(task)

        threading.Thread(target=watch, daemon=True).start()

    def reap(self) -> tuple[Task, Path, int]:
        task = self._ended.get()
        process, script = self.running.pop(task)
        return task, script, _end(process)

    def cancel(self) -> None:
        while self.running:
            _end(self.running.popitem()[1][0])


class LocalPool(Processes):
    """One core per task. Cores that no task wants are lent to the tasks that have shards."""

    def __init__(self, cores: int) -> None:
        super().__init__()
        self.capacity = cores

    def start(self, task: Task, script: Path) -> None:
        self.spawn(task, script, ["bash", str(script), "--tethered"])

    def wait(self) -> tuple[Task, str]:
        borrowers = [script for task, (_, script) in self.running.items() if task.sharded]
        idle = self.capacity - len(self.running)
        for rank, script in enumerate(borrowers):
            allow_cores(script, 1 + idle // len(borrowers) + (rank < idle % len(borrowers)))
        task, _, status = self.reap()
        if status == -signal.SIGKILL:
            return task, "it was killed, most likely for lack of memory. Lower --nj."
        return task, f"its process ended with status {status}."


def _end(process: subprocess.Popen[bytes]) -> int:
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    return process.returncode

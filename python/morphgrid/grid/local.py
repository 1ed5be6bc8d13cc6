"""Running tasks as processes of this machine."""

import os
import queue
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from morphgrid.grid.task import Task

# Results must not depend on the number of cores, on hash order or on the locale.
ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}


class LocalPool:
    """One core per task. Cores that no task wants are lent to the tasks that have shards."""

    def __init__(self, root: Path, cores: int) -> None:
        self.root = root
        self.capacity = cores
        self._running: dict[Task, tuple[subprocess.Popen[bytes], Path]] = {}
        self._ended: queue.Queue[Task] = queue.Queue()

    def start(self, task: Task, order: Path, log: Path) -> None:
        allowance = self.root.absolute() / order.with_suffix(".cores")
        with (self.root / log).open("wb") as messages:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", "morphgrid.grid.worker", order],
                cwd=self.root,
                env=os.environ
                | ENVIRONMENT
                | {"MORPHGRID_CORES": str(allowance), "MORPHGRID_PYTHON": sys.executable},
                stdin=subprocess.PIPE,
                stdout=messages,
                stderr=messages,
                start_new_session=True,
            )
        self._running[task] = process, allowance

        def watch() -> None:
            # Leave it unreaped, so that its id still names its own process group when that is ended.
            with suppress(ChildProcessError):
                os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
            self._ended.put(task)

        threading.Thread(target=watch, daemon=True).start()

    def wait(self) -> tuple[Task, str]:
        """The next task to end, and how its process ended."""
        self._lend_cores()
        task = self._ended.get()
        status = _end(self._running.pop(task)[0])
        if status == -signal.SIGKILL:
            return task, "it was killed, most likely for lack of memory. Lower --nj."
        return task, f"its process ended with status {status}."

    def cancel(self) -> None:
        while self._running:
            _end(self._running.popitem()[1][0])

    def _lend_cores(self) -> None:
        borrowers = [allowance for task, (_, allowance) in self._running.items() if task.sharded]
        idle = self.capacity - len(self._running)
        for rank, allowance in enumerate(borrowers):
            share = idle // len(borrowers) + (rank < idle % len(borrowers))
            partial = allowance.with_suffix(".partial")
            partial.write_text(f"{1 + share}\n", encoding="utf-8")
            partial.replace(allowance)


def _end(process: subprocess.Popen[bytes]) -> int:
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    return process.returncode

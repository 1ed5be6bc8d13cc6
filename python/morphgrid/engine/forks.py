"""The server from which a run on one machine forks its jobs, to save each the time of starting Python.

It imports what most tasks need, and never runs a task itself, so every job starts from the same state.
"""

import gc
import os
import signal
import sys
from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from multiprocessing.connection import Connection, wait
from pathlib import Path
from types import ModuleType

from morphgrid.engine import code
from morphgrid.engine.task import CORES

_MODULES = ("morphgrid.settings.variants", "numpy", "scipy.special", "statistics", "tempfile")
"""The modules to load in advance. The first imports pydantic, which never counts as a task's code."""


class _SetAside(MetaPathFinder, Loader):
    """Hides preloaded packages from `sys.modules` until a task imports them.

    A task's dependencies are read from `sys.modules`, so without this every task would depend on them all.
    Importing one of `packages` also restores those listed before it, which it may need.
    """

    def __init__(self, packages: Iterable[str]) -> None:
        self._kept = {
            package: {name: sys.modules.pop(name) for name in [*sys.modules] if name.split(".")[0] == package}
            for package in packages
        }

    def find_spec(self, fullname: str, *_: object, **__: object) -> ModuleSpec | None:
        spec = copy(self._kept[fullname][fullname].__spec__) if fullname in self._kept else None
        if spec:
            spec.loader = self
        return spec

    def exec_module(self, module: ModuleType) -> None:
        while module.__name__ in self._kept:
            sys.modules.update(self._kept.pop(next(iter(self._kept))))


def serve() -> Path:
    """Fork a job for each of the run's requests. This returns only in the fork, with the job's folder.

    Standard input is a socket to the run, which first sends the time at which it launched this process. Then:

    - `(folder, log)` starts a job;
    - `(folder, None)` kills a job;
    - `None` kills all the jobs, and ends the server.

    When a job ends, the server sends back `(folder, exit status)`.
    """
    run, jobs = Connection(os.dup(0)), dict[int, Path]()
    _load(launched=run.recv())
    # `tether` is the jobs' standard input. Only the server keeps its other end open, so they see it die.
    (tether, held), (signals, signalled) = os.pipe(), os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    os.dup2(tether, 0)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.set_wakeup_fd(signalled, warn_on_full_buffer=False)
    with suppress(EOFError, ConnectionError):
        while True:
            if signals in wait([run, signals]):
                os.read(signals, 1 << 16)
                # WNOWAIT leaves a job unreaped, so that its id cannot be reused before its group is killed.
                while jobs and (ended := os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)):
                    status = _end(ended.si_pid)
                    if folder := jobs.pop(ended.si_pid, None):
                        run.send((folder, status))
                continue
            if (request := run.recv()) is None:
                break
            folder, log = request
            if log is None:
                for process in (process for process, job in jobs.items() if job == folder):
                    os.killpg(process, signal.SIGKILL)
            elif process := os.fork():
                with suppress(OSError):  # Parent and child both create the group, as either may run first.
                    os.setpgid(process, process)
                jobs[process] = folder
            else:
                signal.set_wakeup_fd(-1)
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                run.close()
                for descriptor in (tether, held, signals, signalled):
                    os.close(descriptor)
                return _enter(folder.relative_to(Path.cwd()), log)
    for process in jobs:
        _end(process)
    os._exit(0)


def _load(launched: float) -> None:
    for module in _MODULES:
        import_module(module)
    # SciPy loads some other packages if it finds them installed.
    others = [name for name in code.imported() if hasattr(sys.modules[name], "__path__")]
    packages = sorted(others, key=lambda name: (name != "numpy", name == "scipy"))
    sys.meta_path.insert(0, _SetAside(packages))
    code.hand_down(since=launched)
    gc.freeze()  # Otherwise garbage collection in a fork would copy every memory page that it visits.


def _enter(job: Path, log: Path) -> Path:
    """Give this fork its process group, environment and log, as task.sh does on a cluster. Return `job`."""
    os.setpgid(0, 0)
    os.environ["MORPHGRID_CORES"] = str(job / CORES)
    with log.open("ab") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    return job


def _end(process: int) -> int:
    """Kill a job and everything that it started, and return its exit status."""
    with suppress(ProcessLookupError):
        os.killpg(process, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])

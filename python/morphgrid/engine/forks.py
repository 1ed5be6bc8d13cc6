"""The process from which a run on one machine forks its jobs, so that none has to start Python.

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
"""The first brings pydantic, which is in no task's code."""


class _SetAside(MetaPathFinder, Loader):
    """Keeps loaded packages out of `sys.modules` until they are imported. Each needs those before it.

    A task depends on what `sys.modules` holds, so one that never imports a package does not depend on it.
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
    """Fork a job for each of the run's requests, and return in the fork only, with the job's folder.

    Standard input is a socket. The run first sends the time at which it launched this process, and then a
    job's folder with its log to start the job, or with None to end it. None alone ends them all, and this
    process. The run is sent the folder and the exit status of each job that has ended.
    """
    run, jobs = Connection(os.dup(0)), dict[int, Path]()
    _load(launched=run.recv())
    # The jobs read `tether` as their standard input, which ends when this process does.
    (tether, held), (signals, signalled) = os.pipe(), os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    os.dup2(tether, 0)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.set_wakeup_fd(signalled, warn_on_full_buffer=False)
    with suppress(EOFError, ConnectionError):
        while True:
            if signals in wait([run, signals]):
                os.read(signals, 1 << 16)
                # A job is left unreaped at first, so that its id still names its own process group.
                while jobs and (ended := os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)):
                    status = _end(ended.si_pid)
                    if folder := jobs.pop(ended.si_pid, None):
                        run.send((folder, status))
                continue
            if (request := run.recv()) is None:
                break
            folder, log = request
            if log is None:
                for process in (process for process, own in jobs.items() if own == folder):
                    os.killpg(process, signal.SIGKILL)
            elif process := os.fork():
                with suppress(OSError):  # Both sides make the group, since either may need it first.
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
    gc.freeze()  # A collection in a fork would copy every page that it visits.


def _enter(job: Path, log: Path) -> Path:
    """Do for this fork what the job's script does for a process of its own."""
    os.setpgid(0, 0)
    os.environ["MORPHGRID_CORES"] = str(job / CORES)
    with log.open("ab") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    return job


def _end(process: int) -> int:
    """End a job with all that it has started, and return its exit status."""
    with suppress(ProcessLookupError):
        os.killpg(process, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])

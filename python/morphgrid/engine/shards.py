"""Running a Python function over the shards of a task: in forked children, or as jobs on a cluster."""

import os
import pickle
import resource
import signal
import sys
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

from morphgrid.errors import MorphgridError, UserError

Work = Callable[[Any], Any]

modules_of_children: dict[str, str | None] = {}
"""The file of each module that a child process has imported. It counts as this process's code."""


class HandOver(BaseException):
    """Raised to end a job that has done its part of a task. `jobs` is how many shard jobs must follow it."""

    def __init__(self, jobs: int = 0) -> None:
        self.jobs = jobs


class OnCores:
    """Runs shards in forked children, as many at once as `cores` says from moment to moment."""

    def __init__(self, cores: Callable[[], int]) -> None:
        self._cores = cores
        self.megabytes = 0
        """The summed peak memory of the children that ran at the same time."""

    def run(self, work: Work, shards: Iterable[Any], per_job: int) -> Iterator[Any]:
        """Yield `work(shard)` for each shard, in order."""
        idle, busy = list[_Child](), deque[_Child]()
        is_alone, shards = _at_most(1, shards)
        try:
            for shard in shards:
                cores, results = self._cores(), []
                while len(busy) >= cores:
                    results.append(busy[0].result())
                    idle.append(busy.popleft())
                if is_alone or cores == 1:
                    results.append(work(shard))
                else:
                    busy.append(idle.pop() if idle else _Child(work))
                    busy[-1].give(shard)
                yield from results  # After the next shard has started, so that no core waits for the caller.
            while busy:
                yield busy[0].result()
                idle.append(busy.popleft())
        finally:
            self.megabytes = max(self.megabytes, sum(child.end() for child in [*idle, *busy]))


class OnCluster(OnCores):
    """Runs a task's first call of `run_shards` as cluster jobs. Later calls run on this job's cores.

    Every job runs the task from its start up to that call. A leading job stores the shards, shard job n
    stores the results of its share, and a final job reads all the results and finishes the task.
    """

    def __init__(self, cores: Callable[[], int], out: Path, job: int, earlier: Sequence[Path]) -> None:
        """`job` is n for shard job n, and otherwise 0. `earlier` has the folders of the jobs before it."""
        super().__init__(cores)
        self._out, self._job, self._earlier, self._is_used = out, job, earlier, False

    def run(self, work: Work, shards: Iterable[Any], per_job: int) -> Iterator[Any]:
        if self._is_used:
            return super().run(work, shards, per_job)
        self._is_used = True
        if self._job:
            _store(self._out / "results.pickle", map(work, _stored(self._earlier[0] / f"{self._job}.pickle")))
            raise HandOver
        if self._earlier:
            return chain.from_iterable(_stored(folder / "results.pickle") for folder in self._earlier[1:])
        are_few, rest = _at_most(per_job, shards)
        if are_few:
            return super().run(work, rest, per_job)
        for job, first in zip(count(1), rest):
            _store(self._out / f"{job}.pickle", chain([first], islice(rest, per_job - 1)))
        raise HandOver(job)


class _Child:
    """A fork of this process, which does one shard at a time and keeps its caches between them."""

    def __init__(self, work: Work) -> None:
        import multiprocessing

        self._pipe, other_end = multiprocessing.Pipe()
        self._process = multiprocessing.get_context("fork").Process(
            target=self._serve, args=(work, other_end), daemon=True
        )
        self._process.start()
        other_end.close()
        self._megabytes = 0

    def give(self, shard: object) -> None:
        try:
            self._pipe.send(shard)
        except OSError:
            raise self._exit_error() from None

    def result(self) -> Any:
        try:
            result, error, self._megabytes, modules = self._pipe.recv()
        except (EOFError, OSError):
            raise self._exit_error() from None
        modules_of_children.update(modules)
        if error:
            raise error
        return result

    def end(self) -> int:
        """Kill and reap the process, which adds its CPU time to ours. Return its peak memory in MB."""
        self._process.kill()
        self._process.join()
        self._pipe.close()
        return self._megabytes

    def _exit_error(self) -> MorphgridError:
        self._process.join()
        if self._process.exitcode == -signal.SIGKILL:
            return MorphgridError(
                "one of its processes was killed, most likely for lack of memory. Lower --nj."
            )
        return MorphgridError(f"one of its processes ended with status {self._process.exitcode}.")

    def _serve(self, work: Work, pipe: Any) -> None:
        self._pipe.close()
        inherited = set(sys.modules)
        while True:
            try:
                shard = pipe.recv()
            except (EOFError, KeyboardInterrupt):
                os._exit(0)
            result = error = None
            try:
                result = work(shard)
            except Exception as raised:
                error = _picklable(raised)
                error.add_note(traceback.format_exc())
            modules = {
                name: getattr(sys.modules[name], "__file__", None) for name in {*sys.modules} - inherited
            }
            pipe.send((result, error, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024, modules))


def _picklable(error: Exception) -> Exception:
    """Return the error if it survives pickling, or else a plainer one with the same message.

    An error whose class takes arguments of its own cannot be unpickled.
    """
    try:
        pickle.loads(pickle.dumps(error))
    except Exception:
        kind = next(base for base in (UserError, MorphgridError, Exception) if isinstance(error, base))
        return kind(str(error))
    return error


def _at_most(most: int, shards: Iterable[Any]) -> tuple[bool, Iterator[Any]]:
    """Return whether there are no more than `most` shards, and an iterator over all the shards."""
    rest = iter(shards)
    first = deque(islice(rest, most + 1))
    return len(first) <= most, chain((first.popleft() for _ in range(len(first))), rest)


def _store(path: Path, values: Iterable[object]) -> None:
    with path.open("wb") as file:
        for value in values:
            pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)


def _stored(path: Path) -> Iterator[Any]:
    with path.open("rb") as file:
        while file.peek(1):
            yield pickle.load(file)

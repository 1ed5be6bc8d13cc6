"""How much memory this process may use, and the check that a model fits in it."""

import os
import resource
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from morphgrid.errors import UserError

_OWN_GROUPS, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def check_memory(what: str, ngrams: int, bytes_each: int, advice: str) -> None:
    """Raise a `UserError` if so many n-grams do not fit in memory, or cannot be numbered in 32 bits."""
    memory = usable_bytes()
    if ngrams > (most := min(memory // bytes_each, np.iinfo(np.int32).max)):
        raise UserError(
            f"{what} needs {ngrams:,} n-grams in memory, and the {memory / 2**30:.1f} GB that this job "
            f"may use have room for {most:,}. {advice}"
        )


def usable_bytes() -> int:
    """Return the least of the machine's memory, `ulimit -v` and the limits of a Slurm job or a container."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    if (limit := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
        limits.append(limit)
    for path in _limit_files():
        with suppress(OSError, ValueError):  # A group without a limit has no such file, or says "max".
            limits.append(int(path.read_bytes()))
    return min(limits)


def _limit_files() -> Iterator[Path]:
    """Yield the files that may limit our control group or one above it, in versions 1 and 2 of cgroups."""
    with suppress(OSError):
        for line in os.fsdecode(_OWN_GROUPS.read_bytes()).splitlines():
            _, controllers, name = line.split(":", 2)
            own = Path(name.lstrip("/"))
            for group in (own, *own.parents):
                if not controllers:
                    yield _GROUPS / group / "memory.max"
                elif "memory" in controllers.split(","):
                    yield _GROUPS / "memory" / group / "memory.limit_in_bytes"

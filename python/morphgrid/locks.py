"""A lock that ends with its holder, even on a file system without `flock`, such as some Lustre mounts.

Whoever wants the lock leaves a claim beside it: an empty file whose name says which process made it. It then
looks for other claims, and withdraws if it finds one. Of two rivals, the later always sees the earlier.
`flock`, where it works, tells that a claim's process has died even on another machine.
"""

import errno
import fcntl
import glob
import os
import random
import secrets
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from morphgrid.errors import UserError

_WITH_FLOCK = "flock"
_TRIES = 4
"""Rivals that come at the same moment both withdraw, so each tries again after a random pause."""


@contextmanager
def lock(path: Path, busy: str, *, wait: bool = False) -> Iterator[int]:
    """Hold the lock of the file `path`, which is made if need be, and give its descriptor.

    If another process holds it, raise a UserError that starts with `busy`. With `wait`, wait instead, as long
    as that process is known to be alive.
    """
    with path.open("ab") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            place = _WITH_FLOCK
        except BlockingIOError as error:
            raise UserError(busy) from error
        except OSError:  # File systems say that they have no flock in many ways.
            place = _machine()
        # Machines may mount one file system with and without flock, so those with it leave claims too.
        process = f"{os.getpid()}+{_birth(os.getpid())}"
        claim = path.with_name(f"{path.name}@{place}@{process}@{secrets.token_hex(4)}")
        try:
            _stake(path, claim, busy, wait)
            yield file.fileno()
        finally:
            claim.unlink(missing_ok=True)


def _stake(path: Path, claim: Path, busy: str, wait: bool) -> None:
    tries = 0
    while True:
        claim.touch()
        others = (other for other in path.parent.glob(f"{glob.escape(path.name)}@*@*@*") if other != claim)
        rival = next((other for other in others if not _cleared(other, _holder(claim)[0])), None)
        if rival is None:
            return
        claim.unlink()
        place, process = _holder(rival)
        tries += not (wait and place == _machine())
        if tries == _TRIES:
            machine = "another machine" if place == _WITH_FLOCK else place.rpartition("+")[0]
            raise UserError(
                f"{busy} This file system has no flock, so a lock can outlive a process that was killed. "
                f"If process {process.partition('+')[0]} on {machine} is no longer running, delete {rival}"
            )
        time.sleep(random.SystemRandom().uniform(0.05, 0.3))


def _cleared(claim: Path, own_place: str) -> bool:
    """Remove a claim whose process has certainly ended, and say whether that was done."""
    place, process = _holder(claim)
    ended = own_place == _WITH_FLOCK if place == _WITH_FLOCK else place == _machine() and not _alive(process)
    if ended:
        claim.unlink(missing_ok=True)
    return ended


def _holder(claim: Path) -> tuple[str, str]:
    _, place, process, _ = claim.name.rsplit("@", 3)
    return place, process


def _machine() -> str:
    """Name where this process's id means something. Containers may share a host name, but not their ids."""
    return f"{socket.gethostname()}+{Path('/proc/self/ns/pid').stat().st_ino}"


def _birth(number: int) -> str:
    """Return when a process started, which tells it from later ones that get its id."""
    return Path(f"/proc/{number}/stat").read_bytes().rpartition(b")")[2].split()[19].decode()


def _alive(process: str) -> bool:
    number, _, birth = process.partition("+")
    with suppress(OSError):
        return _birth(int(number)) == birth
    try:
        os.kill(int(number), 0)  # /proc may hide other users' processes.
    except OSError as error:
        return error.errno != errno.ESRCH
    return True

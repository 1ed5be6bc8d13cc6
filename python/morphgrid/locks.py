"""A lock that ends with its holder, even on a file system without `flock`, such as some Lustre mounts.

A process that wants the lock creates a claim beside it: an empty file whose name identifies the process. It
then looks for other claims, and removes its own if it finds one. Of two competing processes, the later always
sees the earlier one's claim. Where `flock` works, it shows that a claim's process has died, even on another
machine.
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
"""Two processes that claim at the same moment both withdraw, so each tries again after a random pause."""


@contextmanager
def lock(path: Path, busy: str, *, wait: bool = False) -> Iterator[int]:
    """Lock the file `path`, creating it if necessary, and yield its file descriptor.

    If another process holds it, raise a UserError that starts with `busy`. With `wait`, wait instead, as long
    as that process is known to be alive.
    """
    with path.open("ab") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            place = _WITH_FLOCK
        except BlockingIOError as error:
            raise UserError(busy) from error
        except OSError:  # File systems without flock raise various errors.
            place = _machine()
        # Another machine may mount this file system without flock, so leave a claim in either case.
        process = f"{os.getpid()}+{_start_time(os.getpid())}"
        claim = path.with_name(f"{path.name}@{place}@{process}@{secrets.token_hex(4)}")
        try:
            _place_claim(path, claim, busy, wait)
            yield file.fileno()
        finally:
            claim.unlink(missing_ok=True)


def _place_claim(path: Path, claim: Path, busy: str, wait: bool) -> None:
    """Create the claim, retrying while another process has one, and raise UserError after a few tries."""
    tries = 0
    while True:
        claim.touch()
        others = (other for other in path.parent.glob(f"{glob.escape(path.name)}@*@*@*") if other != claim)
        rival = next((other for other in others if not _remove_if_stale(other, _holder(claim)[0])), None)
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


def _remove_if_stale(claim: Path, own_place: str) -> bool:
    """Remove a claim if its process has certainly ended, and return whether it was removed."""
    place, process = _holder(claim)
    ended = own_place == _WITH_FLOCK if place == _WITH_FLOCK else place == _machine() and not _alive(process)
    if ended:
        claim.unlink(missing_ok=True)
    return ended


def _holder(claim: Path) -> tuple[str, str]:
    _, place, process, _ = claim.name.rsplit("@", 3)
    return place, process


def _machine() -> str:
    """Return the host name and PID namespace. Containers may share a host name but not process ids."""
    return f"{socket.gethostname()}+{Path('/proc/self/ns/pid').stat().st_ino}"


def _start_time(pid: int) -> str:
    """Return when a process started, which distinguishes it from later ones with the same id."""
    return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[19].decode()


def _alive(process: str) -> bool:
    pid, _, started = process.partition("+")
    with suppress(OSError):
        return _start_time(int(pid)) == started
    try:
        os.kill(int(pid), 0)  # /proc may hide other users' processes.
    except OSError as error:
        return error.errno != errno.ESRCH
    return True

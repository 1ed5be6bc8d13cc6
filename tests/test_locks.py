"""Locks, on file systems with and without flock."""

import errno
import fcntl
import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from morphgrid import locks
from morphgrid.errors import UserError
from morphgrid.experiment.folder import ExperimentFolder
from morphgrid.locks import lock

CRAY_NOT_SUPPORTED = 524
PREAMBLE = """
import errno, fcntl, sys, time
from pathlib import Path
from morphgrid.locks import lock
def refuse(*_): raise OSError(errno.ENOSYS, "Function not implemented")
if sys.argv[2] == "False": fcntl.flock = refuse
path = Path(sys.argv[1])
"""


def start(script, path, flock):
    command = [sys.executable, "-c", PREAMBLE + script, path, str(flock)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


@contextmanager
def held_until_killed(path, flock):
    with start("with lock(path, ''): print(flush=True); input()", path, flock) as holder:
        assert holder.stdout.readline()
        yield
        holder.kill()


def remove_flock(monkeypatch, code=errno.ENOSYS):
    def refuse(*_):
        raise OSError(code, "no flock")

    monkeypatch.setattr(fcntl, "flock", refuse)


def take(path):
    with lock(path, "Busy."):
        pass


@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP, CRAY_NOT_SUPPORTED])
def test_an_experiment_without_flock_has_one_run_at_a_time(tmp_path, monkeypatch, code):
    remove_flock(monkeypatch, code)
    second = ExperimentFolder(tmp_path)
    with ExperimentFolder(tmp_path).locked(), pytest.raises(UserError, match="Another run"), second.locked():
        pass
    with second.locked():
        assert not second.read_only
    assert (tmp_path / ".morphgrid/format").read_bytes() == b"2\n"


@pytest.mark.parametrize(("theirs", "ours"), [(True, True), (False, False), (False, True)])
def test_a_lock_holds_until_its_process_is_killed(tmp_path, monkeypatch, theirs, ours):
    if not ours:
        remove_flock(monkeypatch)
    with held_until_killed(tmp_path / "lock", theirs), pytest.raises(UserError, match="Busy"):
        take(tmp_path / "lock")
    take(tmp_path / "lock")
    assert [path.name for path in tmp_path.iterdir()] == ["lock"]


@pytest.mark.parametrize("theirs", [True, False])
def test_without_flock_another_machines_lock_is_the_users_to_remove(tmp_path, monkeypatch, theirs):
    with held_until_killed(tmp_path / "lock", theirs):
        (claim,) = tmp_path.glob("lock?*")
    remove_flock(monkeypatch)
    monkeypatch.setattr(locks.socket, "gethostname", lambda: "login2")
    with pytest.raises(UserError, match="no flock") as refusal:
        take(tmp_path / "lock")
    assert str(refusal.value).endswith(f"delete {claim}")
    claim.unlink()
    take(tmp_path / "lock")


def test_a_killed_holders_lock_does_not_pass_to_a_process_that_gets_its_id(tmp_path, monkeypatch):
    with held_until_killed(tmp_path / "lock", flock=False):
        (claim,) = tmp_path.glob("lock?*")
    name, place, process, token = claim.name.split("@")
    reused = process.replace(process.partition("+")[0], str(os.getpid()), 1)
    claim.rename(claim.with_name(f"{name}@{place}@{reused}@{token}"))
    remove_flock(monkeypatch)
    take(tmp_path / "lock")


def test_rivals_without_flock_never_hold_it_together(tmp_path):
    script = """
print(flush=True); input()
for _ in range(20):
    with lock(path, "", wait=True):
        count = int(path.read_text() or 0)
        time.sleep(0.002)
        path.write_text(str(count + 1))
"""
    rivals = [start(script, tmp_path / "lock", flock=False) for _ in range(3)]
    for rival in rivals:
        rival.stdout.readline()
    for rival in rivals:
        rival.stdin.write(b"\n")
        rival.stdin.flush()
    for rival in rivals:
        rival.communicate()
    assert (tmp_path / "lock").read_bytes() == b"60"

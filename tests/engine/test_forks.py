"""A job that is forked is as much on its own as one that starts Python."""

import os

from morphgrid.engine.code import ROUTINES, version
from morphgrid.engine.pools.launcher import LauncherPool
from morphgrid.engine.pools.local import LocalPool
from morphgrid.files import read_json


def record(exp, name):
    return read_json(exp / f".morphgrid/records/{name}.json")


def test_a_fork_has_the_code_and_memory_of_a_fresh_process(toys, tmp_path):
    (launcher := tmp_path / "launch").write_text('#!/bin/bash\nexec "${@:3}"\n', encoding="utf-8")
    launcher.chmod(0o755)
    ballast = b"x" * (200 << 20)
    pools = {"forked": LocalPool(1), "fresh": LauncherPool(str(launcher), tmp_path, 1)}
    for name, pool in pools.items():
        first = toys.named("first", toys.Probe(modules=["scipy.linalg", "morphgrid.arrays"]))
        second = toys.named("second", toys.Probe(after=first))
        third = toys.named("third", toys.Probe(modules=["numpy.linalg"]))
        assert toys.run(tmp_path / name, pool, first, second, third)["second"] == {"mark": None}
        assert (tmp_path / name / "log/second.log").read_text(encoding="utf-8") == "This is second.\n"
        assert 5 < record(tmp_path / name, "second")["peak_megabytes"] < len(ballast) >> 21
    forked, fresh = (
        [record(tmp_path / own, n)["code"] for n in ("first", "second", "third")] for own in pools
    )
    assert forked == fresh
    assert forked[2].keys() - forked[1].keys() == {"package:numpy", ROUTINES}
    assert forked[0].keys() - forked[2].keys() >= {"package:scipy", "module:arrays.py"}


def test_a_fork_records_the_version_that_it_ran_of_a_file_edited_since(toys, tmp_path, checkout, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(checkout / "python"), prepend=os.pathsep)
    first = toys.named("first", toys.Probe(edits=str(checkout / "python/morphgrid/files.py")))
    toys.run(tmp_path / "exp", LocalPool(1), first, toys.named("second", toys.Probe(after=first)))
    assert record(tmp_path / "exp", "second")["code"]["module:files.py"] == version("module:files.py")

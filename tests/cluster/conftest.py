import os
import shutil
import subprocess
import time
from concurrent.futures import Future
from threading import Thread

import numpy as np
import pytest
import soundfile
from rich.console import Console

from morphgrid.engine.pools import slurm as slurm_pool
from morphgrid.engine.progress import Progress
from morphgrid.engine.scheduler import Scheduler
from morphgrid.engine.task import Source
from morphgrid.experiment.folder import ExperimentFolder
from morphgrid.files import write_lines
from morphgrid.pipeline import STAGES
from morphgrid.pipeline.data.features import MakeFeatures
from morphgrid.resources import ROOT


class Cluster:
    """A real Slurm, asked in an environment that the tests have not changed."""

    def __init__(self, folder):
        self.folder = folder
        self.env = os.environ | {"SLURM_CONF": str(folder / "slurm.conf")}

    def __call__(self, *command):
        return subprocess.check_output(command, env=self.env, encoding="utf-8")

    def queue(self, *options):
        return self("squeue", "--noheader", "--array", "--format=%i", *options).split()


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    if os.geteuid() != 0 or not shutil.which("slurmctld", path="/usr/sbin"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs root, slurm-wlm and munge")
    folder = tmp_path_factory.mktemp("slurm")
    try:
        subprocess.run([ROOT / "utils/test_slurm.sh", "start", folder], check=True)
        yield Cluster(folder)
    finally:
        subprocess.run([ROOT / "utils/test_slurm.sh", "stop", folder], check=True)


@pytest.fixture
def slurm(cluster, monkeypatch):
    monkeypatch.setenv("SLURM_CONF", cluster.env["SLURM_CONF"])
    monkeypatch.setattr(slurm_pool, "_QUEUE_SECONDS", 0.3)
    return cluster


class GatedTask:
    """Kaldi's features for two shards of one recording each. Reading one waits until the gate opens."""

    def __init__(self, folder):
        self.folder, self.exp, data = folder, folder / "exp", folder / "data/train"
        gate = [f"echo >>{folder}/arrivals", f"until [ -e {folder}/open ]; do sleep 0.1; done", 'cat "$1"']
        write_lines(folder / "gate.sh", gate)
        write_lines(folder / "arrivals", [])
        for n in (1, 2):
            soundfile.write(folder / f"{n}.wav", np.random.default_rng(n).uniform(-0.5, 0.5, 8000), 8000)
        for place, numbers in {data: (1, 2), data / "split/1": (1,), data / "split/2": (2,)}.items():
            write_lines(place / "wav.scp", [f"u{n} sh {folder}/gate.sh {folder}/{n}.wav |" for n in numbers])
            for name in ("text", "utt2spk", "spk2utt"):
                write_lines(place / name, [f"u{n} u{n}" for n in numbers])
        arguments = {"data": Source(data.parent), "subset": "train", "sample_rate": 8000, "cepstra": 13}
        arguments |= {"filters": 23, "low_frequency": 20, "high_frequency": None}
        self.task = MakeFeatures(**arguments)
        self.task.name = "features"

    def open(self):
        (self.folder / "open").touch()

    @property
    def arrivals(self):
        return len((self.folder / "arrivals").read_bytes())

    def run(self, pool, exp=None):
        """The task's failures."""
        experiment = ExperimentFolder(exp or self.exp)
        with experiment.locked():
            return Scheduler(experiment, pool, Progress([self.task], STAGES, Console(quiet=True))).run(
                [self.task]
            )

    def start(self, pool, arrivals=2):
        """Run in the background until so many readers wait at the gate, and return the future failures."""
        future = Future()

        def run():
            try:
                future.set_result(self.run(pool))
            except Exception as error:
                future.set_exception(error)

        Thread(target=run, daemon=True).start()
        self.until(lambda: self.arrivals >= arrivals or future.done())
        return future

    def files(self, exp=None):
        folder = (exp or self.exp) / "features"
        paths = (path for path in folder.rglob("*") if path.is_file() and path.parent.name != "log")
        return {str(path.relative_to(folder)): path.read_bytes() for path in paths}

    @staticmethod
    def until(condition):
        deadline = time.monotonic() + 180
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.1)


@pytest.fixture
def gated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    task = GatedTask(tmp_path)
    yield task
    task.open()


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Put a script first on PATH. `$real` in it is the program that it stands before."""

    def program(name, *lines):
        path = tmp_path / "bin" / name
        write_lines(path, ["#!/usr/bin/env bash", f"real={shutil.which(name)}", *lines])
        path.chmod(0o755)
        monkeypatch.setenv("PATH", f"{path.parent}:{os.environ['PATH']}")

    return program

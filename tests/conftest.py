import os
import re
import runpy
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import pytest

from morphgrid import user_cache
from morphgrid.experiment.folder import ExperimentFolder
from morphgrid.report.results import read_results

ROOT = Path(__file__).resolve().parents[1]


def pytest_configure(config):
    """Give the tests a cache of their own. Some pronounce words as they are collected, before any fixture."""
    folder = TemporaryDirectory(prefix="morphgrid-cache-")
    config.add_cleanup(folder.cleanup)
    os.environ[user_cache.FOLDER] = folder.name
    os.environ.pop(user_cache.SIZE, None)


@pytest.fixture(scope="session")
def shared():
    """The folder of reference outputs and data sets that may lie beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{folder} is missing")
    return folder


class SmallRun:
    """run.sh on a small recipe, in one experiment folder. `checkout` may be another copy of morphgrid."""

    def __init__(self, exp, recipe="small", checkout=ROOT):
        self.exp, self.checkout = exp, checkout
        self.recipe = ROOT / f"tests/recipes/{recipe}.yaml"

    def start(self, *options):
        options = ["--recipe", self.recipe, "--exp", self.exp, "--data", ROOT / "downloads", *options]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen(
            [self.checkout / "run.sh", *options], cwd=self.exp.parent, env=self.env, **pipes
        )

    @property
    def env(self):
        """Another checkout runs its own code, with the interpreter and the Kaldi of this one."""
        if self.checkout == ROOT:
            return None
        return os.environ | {
            "PYTHONPATH": str(self.checkout / "python"),
            "MORPHGRID_PYTHON": sys.executable,
            "MORPHGRID_DEFAULT_PYTHON": "",
            "KALDI_ROOT": os.environ["MORPHGRID_KALDI"],
        }

    def __call__(self, *options, status=0):
        process = self.start(*options)
        result = subprocess.CompletedProcess(options, status, *process.communicate())
        assert process.returncode == status, result.stderr
        assert "Traceback" not in result.stderr
        return result

    def ran(self, *options):
        """Run, and name the tasks that were done."""
        return re.findall(r"\d+/\d+: (\S+),", self(*options).stderr)

    def stale(self, *options):
        """The tasks that would run, each with the reason."""
        return dict(re.findall(r"(?m)^stage \d+: (\S+): (.*)", self("--dry-run", *options).stdout))

    def record(self, task):
        return ExperimentFolder(self.exp).record(task)

    def forget(self, *folders):
        for folder in folders:
            shutil.rmtree(self.exp / folder)

    @property
    def results(self):
        """All but the timings."""
        return [(row | {"rtf": ""}, (self.exp / row["hyp"]).read_bytes()) for row in self.rows.values()]

    @property
    def rows(self):
        return {(row["cell"], row["set"]): row for row in read_results(self.exp / "results.tsv")}

    def copy(self, exp, recipe="small", checkout=ROOT):
        shutil.copytree(self.exp, exp, symlinks=True)
        return SmallRun(exp, recipe, checkout)


@pytest.fixture(scope="session")
def recipe_run():
    return SmallRun


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """A finished run, with real Kaldi on real speech. Tests that change it take a copy.

    MORPHGRID_TEST_RUN names a folder in which to keep it for the next time.
    """
    folder = Path(os.environ.get("MORPHGRID_TEST_RUN") or tmp_path_factory.mktemp("run"))
    run = SmallRun(folder / "it's an опыт")
    run.first = run()
    return run


@pytest.fixture
def checkout(tmp_path):
    """A copy of morphgrid, for a test to edit."""
    folder = tmp_path / "checkout"
    for name in ("conf", "local", "python/morphgrid", "recipes", "steps", "utils"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("run.sh", "path.sh"):
        shutil.copy(ROOT / name, folder)
    return folder


@pytest.fixture
def toys(monkeypatch):
    """tests/toys/toy_tasks.py, which the tasks' own processes can import too."""
    monkeypatch.syspath_prepend(ROOT / "tests/toys")
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests/toys"), prepend=os.pathsep)
    return import_module("toy_tasks")


@pytest.fixture(scope="session")
def neural(small):
    """A finished run of the networks in tests/recipes/neural.yaml, which builds on a copy of `small`."""
    exp = small.exp.with_name("neural опыт")
    run = SmallRun(exp, "neural") if exp.exists() else small.copy(exp, "neural")
    run.first = run()
    return run


@pytest.fixture(scope="session")
def builders():
    """tests/corpora/builders.py, which repackages speech in the layouts of other corpora."""
    return SimpleNamespace(**runpy.run_path(ROOT / "tests/corpora/builders.py"))

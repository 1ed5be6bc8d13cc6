import os
import runpy
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from morphgrid.experiment.folder import ExperimentFolder
from morphgrid.report.results import read_results

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def shared():
    """The folder of reference outputs and data sets that may lie beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{folder} is missing")
    return folder


class SmallRun:
    """run.sh on a small recipe, in one experiment folder."""

    def __init__(self, exp, recipe="small"):
        self.exp = exp
        self.recipe = ROOT / f"tests/recipes/{recipe}.yaml"

    def start(self, *options):
        command = [ROOT / "run.sh", "--recipe", self.recipe, "--exp", self.exp, "--data", ROOT / "downloads"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen([*command, *options], cwd=self.exp.parent, **pipes)

    def __call__(self, *options, status=0):
        process = self.start(*options)
        result = subprocess.CompletedProcess(options, status, *process.communicate())
        assert process.returncode == status, result.stderr
        assert "Traceback" not in result.stderr
        return result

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

    def copy(self, exp, recipe="small"):
        shutil.copytree(self.exp, exp, symlinks=True)
        return SmallRun(exp, recipe)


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


@pytest.fixture(scope="session")
def builders():
    """tests/corpora/builders.py, which repackages speech in the layouts of other corpora."""
    return SimpleNamespace(**runpy.run_path(ROOT / "tests/corpora/builders.py"))

import os
import runpy
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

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

    def __call__(self, *options, status=0):
        command = [ROOT / "run.sh", "--recipe", self.recipe, "--exp", self.exp]
        result = subprocess.run(
            [*command, "--data", ROOT / "downloads", *options],
            cwd=self.exp.parent,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        assert result.returncode == status, result.stderr
        assert "Traceback" not in result.stderr
        return result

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
    """A finished run, with real Kaldi on real speech. Tests that change it take a copy."""
    run = SmallRun(tmp_path_factory.mktemp("run") / "it's an опыт")
    run.first = run()
    return run


@pytest.fixture(scope="session")
def builders():
    """tests/corpora/builders.py, which repackages speech in the layouts of other corpora."""
    return SimpleNamespace(**runpy.run_path(ROOT / "tests/corpora/builders.py"))

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from typer.testing import CliRunner

from morphgrid.cli.main import app
from morphgrid.resources import ROOT


def test_the_version_is_the_projects():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    result = CliRunner().invoke(app, ["--version"])
    assert (result.exit_code, result.stdout) == (0, f"morphgrid {version}\n")


@pytest.mark.parametrize(
    ("typed", "offered"), [("tr", ["transcribe"]), ("transcribe --ce", ["--cell"]), ("stag", [])]
)
def test_bash_completes_commands_and_options(typed, offered):
    script = f"""
        eval "$(morphgrid --show-completion)"
        COMP_WORDS=(morphgrid {typed}) COMP_CWORD={len(typed.split())}
        _morphgrid_completion morphgrid
        printf '%s\\n' "${{COMPREPLY[@]}}"
    """
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    assert subprocess.check_output(["bash", "-c", script], env=env, encoding="utf-8").split() == offered

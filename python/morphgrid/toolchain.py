"""The tools that morphgrid runs: putting Kaldi on PATH, identifying its build, and installing extras."""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from morphgrid.errors import MorphgridError, UserError
from morphgrid.resources import ROOT

_PROGRAM = "gmm-est"
_EXTRAS = {"": (), "neural": ("torch", "transformers")}
"""For each extra, the packages whose presence shows that it is installed."""


def activate(*, install: bool = False) -> None:
    """Put Kaldi on PATH as path.sh does, unless it is there. With `install`, first set it up if necessary."""
    if shutil.which(_PROGRAM):
        return
    env = os.environ | {"MORPHGRID_PYTHON": sys.executable}
    if install and subprocess.run(["bash", ROOT / "utils/setup.sh"], env=env, check=False).returncode:
        raise MorphgridError("Kaldi could not be set up.")
    command = ["bash", "-c", '. "$0/path.sh" && printf %s "$PATH"', str(ROOT)]
    os.environ["PATH"] = os.fsdecode(subprocess.check_output(command, env=env))


def require_extra(extra: str) -> None:
    """Install one of morphgrid's extras with pip, unless its packages are there or `extra` is empty."""
    from importlib import invalidate_caches, metadata

    # pip records a package last, so one whose installation was interrupted counts as missing.
    if all(any(metadata.distributions(name=name)) for name in _EXTRAS[extra]):
        return
    if Path(sys.prefix).resolve() == ROOT / "tools/python":
        command = ["bash", str(ROOT / "utils/setup.sh"), f"--{extra}"]
        env = os.environ | {"MORPHGRID_PYTHON": ""}
    else:
        listed = (line.partition(";") for line in metadata.requires("morphgrid") or ())
        wanted = [package for package, _, marker in listed if extra in marker]
        print(f"setup: installing {', '.join(wanted)} in {sys.prefix}", file=sys.stderr)
        command, env = [sys.executable, "-m", "pip", "install", "--quiet", *wanted], dict(os.environ)
    if subprocess.run(command, env=env, stdin=subprocess.DEVNULL, check=False).returncode:
        raise MorphgridError(f"The packages for `{extra}` could not be installed. See docs/installation.md.")
    invalidate_caches()


def kaldi_version() -> str:
    """Return a name for the build of Kaldi on PATH, such as `kaldi-5.5.1172-cpu_h5f874f2_5`.

    The name does not depend on where Kaldi is installed.
    """
    found = shutil.which(_PROGRAM)
    if not found:
        raise UserError(
            f"Kaldi is not installed: {_PROGRAM} is not on PATH. "
            "Run ./run.sh or `morphgrid run` once, or set KALDI_ROOT."
        )
    program = Path(found).resolve()
    parent = program.parent.parent  # a conda prefix, or the src/ of a source build
    for record in sorted(parent.glob("conda-meta/kaldi-[0-9]*.json")):
        return record.stem
    # A program linked to shared libraries can stay the same when they change; the header names the commit.
    digest = hashlib.sha256(program.read_bytes())
    if (header := parent / "base/version.h").is_file():
        digest.update(header.read_bytes())
    return f"kaldi-source-{digest.hexdigest()[:16]}"


def openblas_routines() -> str:
    """Return the name of the OpenBLAS routines that a task would use here. They decide how sums round."""
    script = '. "$0" && printf %s "${OPENBLAS_CORETYPE:-}"'
    command = ["bash", "-c", script, str(ROOT / "utils/arithmetic.sh")]
    return subprocess.check_output(command, text=True).capitalize() or f"any {platform.machine()}"

"""Running the steps and Kaldi's programs."""

import os
import re
import subprocess
import sys
from pathlib import Path

from morphgrid.errors import MorphgridError
from morphgrid.resources import ROOT

_NO_MEMORY = r"^exit statuses:.* 137\b|bad_alloc|MemoryError|Memory allocation"
programs_run: set[str] = set()
"""Steps (by path below the root) and programs that this process has run. A task's record lists them."""


def step(name: str, *arguments: Path, **options: object) -> None:
    """Run steps/<name>.sh. An option set to None keeps the step's default."""
    script = f"steps/{name}.sh"
    programs_run.add(script)
    flags = [
        part
        for key, value in options.items()
        if value is not None
        for part in (f"--{key.replace('_', '-')}", str(value))
    ]
    _execute(script, ["bash", ROOT / script, *flags, *arguments], b"")


def run(program: str, *arguments: str | Path, stdin: bytes = b"") -> bytes:
    """Run one program, without a shell, and return its output."""
    programs_run.add(program)
    return _execute(program, [program, *arguments], stdin)


def is_adapted(model: Path) -> bool:
    """Return whether the model in this folder needs each speaker's fMLLR transform."""
    return (model / "final.alimdl").exists()


def _execute(name: str, command: list[str | Path], stdin: bytes) -> bytes:
    try:
        env = os.environ | {"MORPHGRID_PYTHON": sys.executable}
        result = subprocess.run(command, input=stdin, capture_output=True, env=env, check=False)
    except FileNotFoundError as error:
        raise MorphgridError(f"{name} is not on PATH. Run utils/setup.sh, or check KALDI_ROOT.") from error
    messages = result.stderr.decode("utf-8", "replace")
    sys.stderr.write(messages)
    if result.returncode:
        raise MorphgridError(f"{name} failed: {_cause(result.returncode, messages)}")
    return result.stdout


def _cause(status: int, messages: str) -> str:
    """Return the likely cause of a failure, from a program's exit status and its standard error."""
    # When one program of a pipeline is killed, the others report errors too, so check for that first.
    if status in (-9, 137) or re.search(_NO_MEMORY, messages, re.MULTILINE):
        return "a program was killed, most likely for lack of memory. Give each job more, or prune harder."
    # Kaldi and OpenFst do not say why a write failed.
    if re.search(r"(?i)No space left|Write fail|(Error|Failure) (writing|closing)|Failed to write", messages):
        return "the disk is full, or cannot be written to."
    if error := re.search(r"^(?:ERROR|FATAL|ASSERTION_FAILED)\b.*", messages, re.MULTILINE):
        return re.sub(r"^\w+ \(([\w-]+)\[\S*\)", r"\1:", error[0])
    lines = [line for line in messages.splitlines() if line and not line.startswith("exit statuses:")]
    return lines[-1] if lines else f"exit status {status}"

"""What the commands share: an option, and how the functions of the Python API speak to a terminal."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from morphgrid.api.inputs import Caller

Replacements = Annotated[Path | None, typer.Option(help="A file of written<TAB>said lines, as a recipe has.")]


class _Command(Caller):
    def remark(self, text: str) -> None:
        print(text, file=sys.stderr)

    def option(self, name: str, value: str = "") -> str:
        return f"--{name.replace('noise_marks', 'noise_mark').replace('_', '-')} {value}".rstrip()


TERMINAL = _Command()

"""What the commands share: some options, and the printing of remarks on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

import typer

from morphgrid.api.inputs import Caller

Replacements = Annotated[Path | None, typer.Option(help="A file of written<TAB>said lines, as in a recipe.")]
By = Annotated[
    Literal["sentence", "speaker"], typer.Option(help="What the intervals and tests take as independent.")
]


class _Command(Caller):
    """Prints the API's remarks on standard error, and spells its parameters as command-line options."""

    def remark(self, text: str) -> None:
        print(text, file=sys.stderr)

    def option(self, name: str, value: str = "") -> str:
        return f"--{name.replace('noise_marks', 'noise_mark').replace('_', '-')} {value}".rstrip()


TERMINAL = _Command()


@contextmanager
def printed_remarks() -> Iterator[list[str]]:
    """Yield a list to add remarks to, and print them on standard error if the block succeeds."""
    yield (remarks := list[str]())
    for remark in remarks:
        TERMINAL.remark(remark)

"""How the functions of the Python API speak when a command calls them."""

import sys

from morphgrid.api.inputs import Caller


class _Command(Caller):
    def remark(self, text: str) -> None:
        print(text, file=sys.stderr)

    def option(self, name: str, value: str = "") -> str:
        return f"--{name.replace('noise_marks', 'noise_mark').replace('_', '-')} {value}".rstrip()


TERMINAL = _Command()

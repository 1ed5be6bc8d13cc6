"""The `morphgrid` command."""

import gc
import os
import signal
import sys
from pkgutil import resolve_name
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

import morphgrid
from morphgrid.errors import MorphgridError

_COMMANDS = {
    "run": "run:run",
    "stages": "run:stages",
    "init": "prepare:init",
    "validate": "prepare:validate",
    "transcribe": "use:transcribe",
    "align": "use:align",
    "export": "use:export",
    "nbest": "use:nbest",
    "score": "score:score",
    "compare": "compare:compare",
    "normalize": "text:normalize",
    "g2p": "text:g2p",
    "segment": "text:segment",
    "tag": "tagging:tag",
    "compare-corpora": "tagging:compare_corpora",
    "evaluate-taggers": "tagging:evaluate_taggers",
    "lm": "lm:app",
}
"""Each command's module in this package, and its function or its group of commands there."""
_SETTINGS: dict[str, dict[str, Any]] = {
    "run": {
        "context_settings": {"allow_extra_args": True, "ignore_unknown_options": True},
        "add_help_option": False,
    },
    "stages": {"hidden": True},
}


class _Commands(TyperGroup):
    """Imports and builds a command only when it is asked for, so that each command starts quickly."""

    def __init__(self, **settings: Any) -> None:
        settings["commands"] = dict.fromkeys(_COMMANDS)
        super().__init__(**settings)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in _COMMANDS:
            return None
        alone, found = typer.Typer(), resolve_name(f"morphgrid.cli.{_COMMANDS[cmd_name]}")
        if isinstance(found, typer.Typer):
            alone.add_typer(found, name=cmd_name)
        else:
            alone.command(cmd_name, **_SETTINGS.get(cmd_name, {}))(found)
        return typer.main.get_group(alone).commands[cmd_name]


app = typer.Typer(
    cls=_Commands,
    help="Compare language-model units for speech recognition in highly inflected languages.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"morphgrid {morphgrid.__version__}")
        raise typer.Exit


Version = Annotated[bool, typer.Option("--version", callback=_show_version, help="Print the version.")]


@app.callback()
def _options(version: Version = False) -> None:
    pass


def main() -> None:
    # Our matrices are small, and OpenBLAS would start a thread on each core as NumPy is imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(1_000_000)  # Imports and word lists make many objects, and few cycles among them.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:  # not under nohup
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    try:
        app(prog_name="morphgrid")
    except (MorphgridError, OSError) as error:
        print(f"morphgrid: {error}", file=sys.stderr)
        sys.exit(getattr(error, "exit_status", 1))
    finally:
        gc.freeze()  # Python's exit would otherwise search every object for cycles, several times.

"""The `morphgrid` command."""

import signal
import sys
from typing import Annotated

import typer

import morphgrid
from morphgrid.cli import lm, prepare, run, score, tagging, text, use
from morphgrid.errors import MorphgridError

app = typer.Typer(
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


_PASSED_ON = {"allow_extra_args": True, "ignore_unknown_options": True}
app.command(context_settings=_PASSED_ON, add_help_option=False)(run.run)
app.command(hidden=True)(run.stages)
for command in (
    prepare.init,
    prepare.validate,
    use.transcribe,
    use.align,
    use.export,
    use.nbest,
    score.score,
    text.normalize,
    text.g2p,
    text.segment,
    tagging.tag,
    tagging.compare_corpora,
    tagging.evaluate_taggers,
):
    app.command()(command)
app.add_typer(lm.app, name="lm")


def main() -> None:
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

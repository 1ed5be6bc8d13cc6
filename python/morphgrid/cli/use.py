"""Commands that put a finished experiment to use."""

import contextlib
import io
import os
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from morphgrid import toolchain
from morphgrid.errors import UserError

Exp = Annotated[Path, typer.Option(help="A finished experiment's folder.")]
Cell = Annotated[str | None, typer.Option(help="A cell of its results. By default, the best on dev.")]


def transcribe(
    recordings: Annotated[
        list[Path], typer.Argument(metavar="AUDIO...", help="In any common format, up to 48 hours each.")
    ],
    exp: Exp,
    cell: Cell = None,
    ctm: Annotated[
        bool, typer.Option("--ctm", help="A line per word, with its time and confidence.")
    ] = False,
) -> None:
    """Print name<TAB>words for each recording."""
    from morphgrid.grid.finished import Finished
    from morphgrid.grid.transcribe import Transcription

    finished = Finished(exp)
    chosen = finished.chosen(cell)
    toolchain.activate(install=True)
    os.environ["MORPHGRID_PYTHON"] = sys.executable
    names = _names(recordings, "_" if ctm else " ")
    # Kaldi's messages are for a log. A failure carries its own cause.
    with TemporaryDirectory() as scratch, contextlib.redirect_stderr(io.StringIO()):
        transcription = Transcription(finished, chosen, recordings, Path(scratch))
        if ctm:
            for name, timed in zip(names, transcription.timed_words(), strict=True):
                for word in timed:
                    times = f"{word.start:.2f} {word.seconds:.2f}"
                    print(name, 1, times, word.text, f"{word.confidence:.2f}")
        else:
            for name, words in zip(names, transcription.words(), strict=True):
                print(name, " ".join(words), sep="\t")
    for note in transcription.notes:
        print(note, file=sys.stderr)


def _names(recordings: list[Path], space: str) -> list[str]:
    """Their stems, or their paths if two would have one name."""
    for written in ([path.stem for path in recordings], map(str, recordings)):
        names = [re.sub(r"\s", space, name) for name in written]
        if len(set(names)) == len(set(recordings)):
            return names
    raise UserError(f"Two recordings would both be called {max(names, key=names.count)}. Rename one.")


def export(out: Annotated[Path, typer.Argument(help="A new folder.")], exp: Exp, cell: Cell = None) -> None:
    """Write a cell's model, lexicon, LM and graph as ordinary Kaldi folders."""
    from morphgrid.grid import export as exporting
    from morphgrid.grid.finished import Finished

    finished = Finished(exp)
    toolchain.activate(install=True)
    with contextlib.redirect_stderr(io.StringIO()):
        name = exporting.export(finished, cell, out)
    print(f"Wrote {name} to {out}. {out / 'decode.sh'} recognises with it.", file=sys.stderr)

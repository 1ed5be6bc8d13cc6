"""Commands that put a finished experiment to use."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from morphgrid.cli.terminal import TERMINAL
from morphgrid.errors import UserError

if TYPE_CHECKING:
    from morphgrid.api.experiments import Experiment

Exp = Annotated[Path, typer.Option(help="A finished experiment's folder.")]
Cell = Annotated[str | None, typer.Option(help="A cell of its results. By default, the best on dev.")]


def transcribe(
    recordings: Annotated[
        list[Path],
        typer.Argument(metavar="AUDIO...", help="Audio in any common format, up to 48 hours each."),
    ],
    exp: Exp,
    cell: Cell = None,
    ctm: Annotated[
        bool, typer.Option("--ctm", help="Print a line per word, with its time and confidence.")
    ] = False,
    scores: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=FILE", help="Your scores for the cell's rescoring of this name."),
    ] = None,
    write_lists: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Only write the hypotheses that need your scores.")
    ] = None,
) -> None:
    """Print name<TAB>words for each recording."""
    files = {name: file for name, _, file in (pair.partition("=") for pair in scores or ())} or None
    if files and (not all(files.values()) or len(files) < len(scores or ())):
        raise UserError("Give --scores as NAME=FILE, once for each rescoring of the kind `scores`.")
    if write_lists:
        _opened(exp).write_lists(recordings, write_lists, cell, files)
        TERMINAL.remark(f"Wrote {write_lists}. Add a score to each line, and give it back with --scores.")
    elif ctm:
        for name, words in _opened(exp).timed_words(recordings, cell, files).items():
            for word in words:
                print(name, 1, f"{word.start:.2f} {word.seconds:.2f}", word.text, f"{word.confidence:.2f}")
    else:
        for name, text in _opened(exp).transcribe(recordings, cell, files).items():
            print(name, text, sep="\t")


def export(out: Annotated[Path, typer.Argument(help="A new folder.")], exp: Exp, cell: Cell = None) -> None:
    """Write a cell's model, lexicon, LM and graph as ordinary Kaldi folders."""
    name = _opened(exp).export(out, cell)
    TERMINAL.remark(f"Wrote {name} to {out}. {out / 'decode.sh'} recognises with it.")


def nbest(
    out: Annotated[Path, typer.Argument(help="The file to write.")],
    exp: Exp,
    cell: Cell = None,
    subset: Annotated[str, typer.Option("--set", help="dev or a test set.")] = "test",
) -> None:
    """Write a cell's N-best lists as JSON lines, with every score."""
    name = _opened(exp).export_nbest(out, cell, subset)
    TERMINAL.remark(f"Wrote the lists of {name} on {subset} to {out}.")


def align(
    out: Annotated[
        Path, typer.Argument(help="A new folder. For CTM, also a new file whose name ends in .ctm.")
    ],
    exp: Exp,
    form: Annotated[
        Literal["ctm", "textgrid"], typer.Option("--format", case_sensitive=False, help="What to write.")
    ],
    subset: Annotated[
        str | None, typer.Option("--set", help="train, dev or a test set. By default, all.")
    ] = None,
    cell: Annotated[
        str | None, typer.Option(help="The cell whose acoustic model aligns. By default, the best on dev.")
    ] = None,
) -> None:
    """Write the times of the words and phones of the reference transcripts."""
    TERMINAL.remark(_opened(exp).align(out, form, subset, cell))


def _opened(exp: Path) -> "Experiment":
    from morphgrid.api.experiments import Experiment

    return Experiment(exp, caller=TERMINAL)

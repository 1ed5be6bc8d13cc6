"""Compiling FSTs that are written in Python."""

from collections.abc import Iterable
from pathlib import Path

from morphgrid import kaldi
from morphgrid.files import write_lines


def compile_fst(lines: Iterable[str], target: Path) -> None:
    """Compile OpenFst's text format, and sort the arcs by output label.

    The text goes through a file, since a large lexicon's arcs would double the memory of this process.
    """
    text = target.with_suffix(".txt")
    write_lines(text, lines)
    kaldi.run("fstcompile", "--keep_state_numbering", text, target)
    text.unlink()
    kaldi.run("fstarcsort", "--sort_type=olabel", target, target)

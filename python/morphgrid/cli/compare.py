"""Test the cells of two experiments against each other."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated

import typer

from morphgrid.cli.terminal import TERMINAL, By


def compare(
    exp1: Annotated[Path, typer.Argument(help="A finished experiment's folder.")],
    exp2: Annotated[Path, typer.Argument(help="The folder of the experiment to compare it with.")],
    cell1: Annotated[list[str] | None, typer.Option(help="A cell of EXP1. It may be repeated.")] = None,
    cell2: Annotated[list[str] | None, typer.Option(help="A cell of EXP2. It may be repeated.")] = None,
    all_pairs: Annotated[
        bool,
        typer.Option("--all-pairs", help="Test every pair, not only the winners and cells of the same name."),
    ] = False,
    subset: Annotated[str, typer.Option("--set", help="The test set.")] = "test",
    by: By = "sentence",
    seed: Annotated[int, typer.Option(min=0, help="The bootstrap's seed.")] = 0,
    tsv: Annotated[bool, typer.Option("--tsv", help="Print all columns, separated by tabs.")] = False,
) -> None:
    """Test the cells of two experiments against each other, on the utterances that they share."""
    from morphgrid.experiment import compare as comparing
    from morphgrid.report.results import as_text, formatted

    rows, notes = comparing.compare((exp1, exp2), (cell1 or [], cell2 or []), all_pairs, subset, by, seed)
    texts = [{key: formatted(row[key], spec) for key, spec in comparing.COLUMNS.items()} for row in rows]
    print(as_text(comparing.COLUMNS, texts).rstrip("\n") if tsv else "\n".join(_lines(exp1, exp2, texts)))
    for note in notes:
        TERMINAL.remark(note)


def _lines(exp1: Path, exp2: Path, rows: Sequence[Mapping[str, str]]) -> Iterator[str]:
    from morphgrid.report.caveats import intervals_note
    from morphgrid.report.tables import p_text

    lines = [[str(exp1), str(exp2), "WER 1", "WER 2", "1 less 2", "95 % interval", "p, Holm", "1 is"]]
    for row in rows:
        span = f"{row['ci_low']} to {row['ci_high']}" if row["ci_low"] else "none"
        figures = [row[key] for key in ("cell", "other", "wer", "other_wer", "wer_difference")]
        lines.append([*figures, span, p_text(row["p_holm"]), row["verdict"]])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for *names_and_figures, verdict in lines:
        sides = [str.ljust] * 2 + [str.rjust] * 5
        padded = (
            pad(text, width) for pad, text, width in zip(sides, names_and_figures, widths, strict=False)
        )
        yield "  ".join([*padded, verdict])
    yield f"\nBoth test {rows[0]['ref_words']} words in {rows[0]['utterances']} utterances."
    yield from filter(None, [intervals_note(rows)])

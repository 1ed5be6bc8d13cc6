"""The report's folder: tables, figures and the page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from morphgrid.files import write_lines
from morphgrid.report.answer import answer
from morphgrid.report.browser import browser_data
from morphgrid.report.cells import cells_table
from morphgrid.report.curves import Point, duels_table, learning_curves, overtaking
from morphgrid.report.diagnosis import (
    Words,
    confusions_table,
    differences,
    kind_rates,
    kinds_table,
    speakers_table,
)
from morphgrid.report.latex import document, latex
from morphgrid.report.page import DRAFT, draft_page
from morphgrid.report.plots.costs import costs
from morphgrid.report.plots.curves import learning_curve
from morphgrid.report.plots.figures import Plot, styled
from morphgrid.report.plots.models import across_models
from morphgrid.report.plots.rows import error_bars, intervals, matrix
from morphgrid.report.plots.training import training_curves
from morphgrid.report.plots.tuning import tuning
from morphgrid.report.results import Row
from morphgrid.report.standing import Standing
from morphgrid.report.steps import steps_table
from morphgrid.report.tables import Table, write_plain
from morphgrid.scoring.alignments import Alignments


@dataclass(frozen=True)
class Recognised:
    """A test set with each system's alignments, in the order of its standing."""

    standing: Standing
    references: Mapping[str, Sequence[str]]
    systems: Mapping[str, Alignments]
    speakers: Mapping[str, str]
    audio: Mapping[str, str]
    """Each utterance's audio file, as a path relative to the page."""


@dataclass(frozen=True, kw_only=True)
class Contents:
    """Everything that a report shows."""

    sets: Sequence[Recognised]
    pairs: Sequence[Row]
    """The rows of comparisons.tsv."""
    by: str
    """What the tests resampled: `sentence` or `speaker`."""
    caveat: str
    """A sentence that goes with every result, such as that the speech was simulated. It may be empty."""
    words: Words
    tuning_curves: Mapping[str, Sequence[Mapping[str, Any]]]
    curve_points: Mapping[str, Point]
    losses: Mapping[str, Sequence[Row]]
    """The rows of each network's curve.tsv."""
    papers: Sequence[Table]
    """The tables that the recipe asks for."""
    cuts: Table | None
    data: Sequence[Table]

    @property
    def first_only(self) -> str:
        """The note on all that is not a mean over the replicates. It is empty if there are none."""
        return "Only the first training is shown." * any(own.standing.replicates > 1 for own in self.sets)


def write_report(out: Path, contents: Contents) -> None:
    """Write the tables, the figures and the draft of the page into `out`."""
    sets, first_only = contents.sets, contents.first_only
    papers = [table.noted(contents.caveat) for table in contents.papers]
    kinds = {entry.name: entry.kind for own in sets for entry in own.standing.entries}
    with styled():
        parts = [_about_set(own, contents) for own in sets]
        tuned, trained = (
            plot and plot.noted(first_only)
            for plot in (tuning(contents.tuning_curves, kinds), training_curves(contents.losses))
        )
        learning = [
            {
                "finding": overtaking(curve),
                "plot": learning_curve(curve, own.standing.set),
                "table": duels_table(curve),
            }
            for own in sets
            for curve in learning_curves(own.standing, contents.curve_points, contents.pairs)
        ]
    items = [*(item for part in (*parts, *learning) for item in part.values()), tuned, trained]
    items += [*papers, contents.cuts, *contents.data]
    tables = [item for item in items if isinstance(item, Table)]
    for table in tables:
        write_plain(out / "tables", table)
        write_lines(out / "tables" / f"{table.name}.tex", latex(table))
    write_lines(out / "tables.tex", document(tables))
    (out / "figures").mkdir()
    for plot in (item for item in items if isinstance(item, Plot)):
        (out / "figures" / f"{plot.name}.svg").write_bytes(plot.svg)
        (out / "figures" / f"{plot.name}.pdf").write_bytes(plot.pdf)
    page = draft_page(
        sets=parts,
        learning=learning,
        tuning=tuned,
        training=trained,
        papers=papers,
        cuts=contents.cuts,
        data=contents.data,
        first_only=first_only,
    )
    write_lines(out / DRAFT, [page])


def _about_set(own: Recognised, contents: Contents) -> dict[str, Any]:
    """Return the sentences, tables and plots of one test set, under the names that page.html uses."""
    standing, name = own.standing, own.standing.set
    pairs, words, by, caveat = contents.pairs, contents.words, contents.by, contents.caveat
    cells = cells_table(standing, by).noted(caveat)
    part: dict[str, Any] = {"name": name, "answer": answer(standing, by, caveat), "cells": cells}
    if standing.scored:
        part |= {
            "intervals": intervals(standing, by),
            "matrix": matrix(standing, pairs),
            "costs": costs(standing),
            "models": across_models(standing, pairs),
            "steps": steps_table(standing, pairs),
        }
    if not own.systems:
        return part
    first_only, confusions = contents.first_only, confusions_table(name, own.systems)
    rates = {cell: kind_rates(system, words) for cell, system in own.systems.items()}
    kinds = kinds_table(name, own.systems, rates, words).noted(first_only)
    several = len(set(own.speakers.values())) > 1
    return part | {
        "bars": error_bars(kinds).noted(first_only),
        "kinds": kinds,
        "differences": differences(rates),
        "speakers": speakers_table(name, own.systems, own.speakers).noted(first_only) if several else None,
        "confusions": confusions and confusions.noted(first_only),
        "browser": browser_data(own.references, own.systems, own.speakers, own.audio),
    }

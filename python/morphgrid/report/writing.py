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
    """A test set, and what each system made of it, in the order of its standing."""

    standing: Standing
    references: Mapping[str, Sequence[str]]
    systems: Mapping[str, Alignments]
    speakers: Mapping[str, str]
    audio: Mapping[str, str]
    """Paths relative to the page."""


def write_report(
    out: Path,
    sets: Sequence[Recognised],
    pairs: Sequence[Row],
    words: Words,
    curves: Mapping[str, Sequence[Mapping[str, Any]]],
    papers: Sequence[Table],
    cuts: Table | None,
    data: Sequence[Table],
    by: str,
    caveat: str,
    points: Mapping[str, Point],
    networks: Mapping[str, Sequence[Row]],
) -> None:
    """Write the tables, the figures and the draft of the page into `out`. `caveat` stands beside results."""
    papers = [table.noted(caveat) for table in papers]
    with styled():
        parts = [_part(own, pairs, words, by, caveat) for own in sets]
        tuned = tuning(curves, {entry.name: entry.kind for own in sets for entry in own.standing.entries})
        trained = training_curves(networks)
        learning = [
            {
                "finding": overtaking(curve),
                "plot": learning_curve(curve, own.standing.set),
                "table": duels_table(curve),
            }
            for own in sets
            for curve in learning_curves(own.standing, points, pairs)
        ]
    items = [*(item for part in (*parts, *learning) for item in part.values()), tuned, trained]
    items += [*papers, cuts, *data]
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
        sets=parts, learning=learning, tuning=tuned, training=trained, papers=papers, cuts=cuts, data=data
    )
    write_lines(out / DRAFT, [page])


def _part(own: Recognised, pairs: Sequence[Row], words: Words, by: str, caveat: str) -> dict[str, Any]:
    standing, name = own.standing, own.standing.set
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
    first = "These are the errors of the first training." * (standing.replicates > 1)
    rates = {cell: kind_rates(system, words) for cell, system in own.systems.items()}
    kinds = kinds_table(name, own.systems, rates, words).noted(first)
    several = len(set(own.speakers.values())) > 1
    return part | {
        "bars": error_bars(kinds),
        "kinds": kinds,
        "differences": differences(rates),
        "speakers": speakers_table(name, own.systems, own.speakers).noted(first) if several else None,
        "confusions": confusions_table(name, own.systems),
        "first": first,
        "browser": browser_data(own.references, own.systems, own.speakers, own.audio),
    }

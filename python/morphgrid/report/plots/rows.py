"""Plots with a row for each cell: intervals, the matrix of differences, and kinds of error."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, permutations
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from morphgrid.report.caveats import intervals_note, limits_note, notes
from morphgrid.report.comparisons import UNTESTED
from morphgrid.report.diagnosis import KINDS
from morphgrid.report.plots import figures
from morphgrid.report.plots.figures import BLUE, GREY, INK, ORANGE, PALE, VERMILION, Plot
from morphgrid.report.results import WER, Row
from morphgrid.report.standing import Standing
from morphgrid.report.tables import Table, typeset
from morphgrid.scoring.significance import LEVEL

_FEW = 24
"""The most cells for which a plot has room to print each one's figure."""
_VERDICTS: dict[str, tuple[str, dict[str, Any]]] = {
    "winner": ("winner on dev", {"marker": "D", "color": BLUE}),
    "tied": ("tied with it", {"marker": "o", "color": BLUE, "markerfacecolor": "white"}),
    "worse": ("worse", {"marker": "o", "color": GREY}),
    "better": ("better", {"marker": "^", "color": VERMILION}),
}
_NO_VERDICT = ("not tested", {"marker": "x", "color": GREY})
_SHADES = {
    -2: ("the row is better", BLUE),
    -1: ("better, uncorrected", "#b5d7ec"),
    0: ("no difference shown", "#eceef0"),
    1: ("worse, uncorrected", "#fbe6b8"),
    2: ("the row is worse", ORANGE),
}


def intervals(standing: Standing, by: str) -> Plot:
    """Plot each cell's figure and its difference from the winner, with their 95 % intervals."""
    entries, measure = standing.scored, standing.measure
    panels = {measure.axis.format(standing.set): (measure.key, "ci_low", "ci_high")}
    if any(entry.row[measure.difference] for entry in entries):
        heading = f"Difference from the winner ({measure.steps})"
        panels[heading] = measure.difference, "difference_low", "difference_high"
    figure = figures.new_figure(_height(len(entries)))
    axes = figure.subplots(1, len(panels), squeeze=False)[0]
    looks = [_VERDICTS.get(entry.verdict, _NO_VERDICT) for entry in entries]
    legend = dict(looks)
    for ax, (heading, keys) in zip(axes, panels.items(), strict=True):
        values, low, high = np.array([[entry.number(key) for entry in entries] for key in keys])
        for label, look in legend.items():
            (rows,) = np.nonzero([label == own for own, _ in looks])
            ax.hlines(rows, low[rows], high[rows], color=look["color"])
            ax.plot(np.nan_to_num(values[rows]), rows, linestyle="", **look)
        ax.set_xlabel(heading)
        if np.isnan(low).all():  # The figure may be shown without its note.
            ax.set_title(f"Too few {by}s for intervals", size=7, color=GREY)
        _rows(ax, [entry.label for entry in entries], named=ax is axes[0])
        if ax is not axes[0]:
            ax.axvline(0, color=INK, linewidth=0.5, zorder=1)
        elif len(entries) <= _FEW:
            for row, entry in enumerate(entries):
                beside = entry.figure, (1, row), (4, 0), ax.get_yaxis_transform()
                ax.annotate(*beside, textcoords="offset points", va="center_baseline")
    figure.get_layout_engine().set(wspace=0.06)  # type: ignore[union-attr, call-arg]
    figures.add_legend(figure, legend)
    shown = [entry.row for entry in entries]
    paired = "Those on the right are paired. The markers show the verdicts after Holm's correction, which "
    paired += "the intervals do not include."
    note = notes(
        "The cells are in their order on dev.",
        f"Figures are means over {standing.replicates} trainings." * (standing.replicates > 1),
        f"Bars are 95 % intervals by {by}." if shown[0]["ci_low"] else "",
        paired if any(row["difference_low"] for row in shown) else "",
        intervals_note(shown),
        limits_note(shown),
    )
    return figures.saved(figure, f"{measure.key}.{standing.set}", f"{measure.title} on {standing.set}", note)


def matrix(standing: Standing, pairs: Sequence[Row]) -> Plot | None:
    """Plot the differences between all pairs of cells, coloured by their significance."""
    count = len(entries := [entry for entry in standing.scored if not entry.by_fold])
    pairs = [pair for pair in pairs if pair["set"] == standing.set]
    if count < 3 or all(pair["verdict"] == UNTESTED for pair in pairs):
        return None
    places = {entry.name: place for place, entry in enumerate(entries)}
    differences, shades = np.zeros((count, count)), np.full((count, count), np.nan)
    for pair in pairs:
        y, x = places[pair["cell"]], places[pair["other"]]
        difference = entries[y].exact - entries[x].exact
        alone = float(pair["p_bootstrap"] or 1) < LEVEL
        strength = {"better": -2, "worse": 2}.get(pair["verdict"], alone * np.sign(difference))
        differences[[y, x], [x, y]], shades[[y, x], [x, y]] = (difference, -difference), (strength, -strength)

    figure = figures.new_figure(_height(count) + 0.03 * min(count, _FEW))
    ax, boxes = figure.subplots(), defaultdict[float, list[Any]](list)
    for y, row in enumerate(shades):
        for shade, run in groupby(range(count), row.__getitem__):
            xs = list(run)
            boxes[shade].append(_box(xs[0] - 0.5, xs[-1] + 0.5, y, 0.5))
    for shade, (_, colour) in _SHADES.items():
        ax.add_collection(PolyCollection(boxes[shade], facecolors=colour, linewidths=0))
    for lines in (ax.hlines, ax.vlines):
        lines(np.arange(count) + 0.5, -0.5, count - 0.5, color="white", lw=1.2 if count <= _FEW else 0.3)
    spec, has_figures = "+z.1f" if standing.measure is WER else "+z.3f", count <= 14
    size = 7 if count <= 10 else 6.5
    for y, x in permutations(range(count), 2) if has_figures else ():
        label, colour = typeset(f"{differences[y, x]:{spec}}"), "white" if shades[y, x] == -2 else INK
        ax.text(x, y, label, ha="center", va="center_baseline", color=colour, size=size, in_layout=False)
    _rows(ax, [f"{entry.name} ({entry.place})" for entry in entries], banded=False)
    columns = [x for x, entry in enumerate(entries) if count <= 30 or entry.place % 5 == 0 or not x]
    ax.set_xticks(columns, [str(entries[x].place) for x in columns])
    ax.set(xlim=(-0.5, max(count, 7) - 0.5), ylim=(count - 0.5, -0.5))
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.spines[:].set_visible(False)
    ax.grid(False)
    figures.add_legend(figure, {label: _swatch(colour) for label, colour in _SHADES.values()})
    note = notes(
        "The columns are the same cells as the rows, by their numbers.",
        f"Each figure is the {standing.measure.name} of the row minus that of the column." * has_figures,
        f"Strong colours are significant after Holm's correction over all {len(pairs):,} pairs, which is "
        "stricter than the tests against the winner. Pale ones have p below 0.05 only before it.",
    )
    return figures.saved(figure, f"matrix.{standing.set}", f"Significant differences on {standing.set}", note)


def error_bars(table: Table) -> Plot:
    """Plot the table of kinds of error as a stacked bar for each cell."""
    figure = figures.new_figure(_height(len(table.rows)))
    ax, left, legend = figure.subplots(), np.zeros(len(table.rows)), {}
    for heading, colour in zip(KINDS.values(), (BLUE, ORANGE, GREY, figures.PURPLE, PALE), strict=True):
        if heading in table.header:
            right = left + [float(row[table.header.index(heading)]) for row in table.rows]
            boxes = [_box(left[y], right[y], y, 0.33) for y in range(len(left))]
            ax.add_collection(PolyCollection(boxes, facecolors=colour, edgecolors="white", linewidths=0.4))
            left, legend[heading.lower()] = right, _swatch(colour)
    ax.set(xlim=(0, 1.02 * left.max() or 1), xlabel="Errors per 100 reference words")
    _rows(ax, [row[0] for row in table.rows])
    figures.add_legend(figure, legend)
    return figures.saved(figure, table.name, table.title, "Each bar adds up to the cell's WER.")


def _height(rows: int) -> float:
    return 0.75 + max(0.18 * min(rows, _FEW), 0.095 * rows)


def _rows(ax: Axes, names: Sequence[str], named: bool = True, banded: bool = True) -> None:
    """Give the axes a row for each name, from the top down. A very long name is shortened in the middle."""
    labels = [name if len(name) <= 56 else f"{name[:24]}…{name[-31:]}" for name in names] if named else []
    ax.set_yticks(range(len(labels)), labels, size=7 if len(names) <= 36 else 5.5)
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0, pad=5)
    ax.spines["left"].set_visible(False)
    ax.grid(axis="x")
    if banded and len(names) > _FEW:
        bands, across = [_box(0, 1, y, 0.5) for y in range(1, len(names), 2)], ax.get_yaxis_transform()
        ax.add_collection(PolyCollection(bands, facecolors="#f4f5f6", transform=across, zorder=0), False)


def _box(left: float, right: float, y: float, half: float) -> list[tuple[float, float]]:
    return [(left, y - half), (right, y - half), (right, y + half), (left, y + half)]


def _swatch(colour: str) -> dict[str, Any]:
    return {"marker": "s", "color": colour, "markersize": 6}

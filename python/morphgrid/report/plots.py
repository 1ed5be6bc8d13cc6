"""The plots. Each is None where the run gives it nothing to show. Call them under `figures.styled`."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import cycle, groupby, permutations
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.ticker import EngFormatter, LogLocator, MaxNLocator, NullLocator

from morphgrid.report.comparisons import UNTESTED
from morphgrid.report.diagnosis import KINDS
from morphgrid.report.figures import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PALE,
    SERIES,
    VERMILION,
    Plot,
    add_legend,
    new_figure,
    saved,
)
from morphgrid.report.results import Row
from morphgrid.report.standing import Entry, Standing
from morphgrid.report.tables import Table, typeset
from morphgrid.scoring.significance import LEVEL

_FEW = 24
"""Up to so many cells, each has room for its figures."""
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
_UNITS = ("word", "syllable", "morpheme", "morfessor", "sentencepiece", "grapheme", "combination")
_COSTS = {"lexicon_size": "Lexicon size", "rtf": "Real-time factor", "ppl_word": "Perplexity per word"}
_WEIGHTS = {"lm_weight": "LM weight", "word_penalty": "Word penalty", "sharpness": "Sharpness of posteriors"}


def intervals(standing: Standing, by: str) -> Plot:
    entries = standing.scored
    panels = {f"WER on {standing.set} (%)": ("wer", "ci_low", "ci_high")}
    if any(entry.row["wer_difference"] for entry in entries):
        panels["Difference from the winner (points)"] = (
            "wer_difference",
            "difference_low",
            "difference_high",
        )
    figure = new_figure(_height(len(entries)))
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
        _rows(ax, [entry.name for entry in entries], named=ax is axes[0])
        if ax is not axes[0]:
            ax.axvline(0, color=INK, linewidth=0.5, zorder=1)
        elif len(entries) <= _FEW:
            for row, entry in enumerate(entries):
                place: dict[str, Any] = {
                    "xycoords": ax.get_yaxis_transform(),
                    "xytext": (4, 0),
                    "textcoords": "offset points",
                }
                ax.annotate(entry.row["wer"], (1, row), va="center_baseline", **place)
    figure.get_layout_engine().set(wspace=0.06)  # type: ignore[union-attr, call-arg]
    add_legend(figure, legend)
    note = f"95 % bootstrap intervals by {by}, with the cells in their order on dev."
    if len(panels) > 1:
        note += (
            " Those on the right are paired. The marks, unlike the intervals, allow for Holm's correction."
        )
    return saved(figure, f"wer.{standing.set}", f"Word error rate on {standing.set}", note)


def matrix(standing: Standing, pairs: Sequence[Row]) -> Plot | None:
    entries, count = standing.scored, len(standing.scored)
    pairs = [pair for pair in pairs if pair["set"] == standing.set]
    if count < 3 or all(pair["verdict"] == UNTESTED for pair in pairs):
        return None
    places = {entry.name: place for place, entry in enumerate(entries)}
    differences, shades = np.zeros((count, count)), np.full((count, count), np.nan)
    for pair in pairs:
        y, x, difference = places[pair["cell"]], places[pair["other"]], float(pair["wer_difference"])
        alone = float(pair["p_bootstrap"] or 1) < LEVEL
        strength = {"better": -2, "worse": 2}.get(pair["verdict"], alone * np.sign(difference))
        differences[[y, x], [x, y]], shades[[y, x], [x, y]] = (difference, -difference), (strength, -strength)

    figure = new_figure(_height(count) + 0.03 * min(count, _FEW))
    ax, boxes = figure.subplots(), defaultdict[float, list[Any]](list)
    for y, row in enumerate(shades):
        for shade, run in groupby(range(count), row.__getitem__):
            xs = list(run)
            boxes[shade].append(_box(xs[0] - 0.5, xs[-1] + 0.5, y, 0.5))
    for shade, (_, colour) in _SHADES.items():
        ax.add_collection(PolyCollection(boxes[shade], facecolors=colour, linewidths=0))
    for lines in (ax.hlines, ax.vlines):
        lines(np.arange(count) + 0.5, -0.5, count - 0.5, color="white", lw=1.2 if count <= _FEW else 0.3)
    for y, x in permutations(range(count), 2) if (figured := count <= 14) else ():
        label, colour = typeset(f"{differences[y, x]:+z.1f}"), "white" if shades[y, x] == -2 else INK
        ax.text(x, y, label, ha="center", va="center_baseline", color=colour, size=6.5, in_layout=False)
    _rows(ax, [f"{entry.name} ({entry.place})" for entry in entries], banded=False)
    columns = [x for x, entry in enumerate(entries) if count <= 30 or entry.place % 5 == 0 or not x]
    ax.set_xticks(columns, [str(entries[x].place) for x in columns])
    ax.set(xlim=(-0.5, max(count, 7) - 0.5), ylim=(count - 0.5, -0.5))
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.spines[:].set_visible(False)
    ax.grid(False)
    add_legend(figure, {label: _swatch(colour) for label, colour in _SHADES.values()})
    note = (
        f"{'Each figure is the WER of the row less that of the column. ' * figured}"
        f"Strong colours pass Holm's correction over all {len(pairs):,} pairs, which asks more than the "
        "tests against the winner do. Pale ones have p below 0.05 only before it."
    )
    return saved(figure, f"matrix.{standing.set}", f"Significant differences on {standing.set}", note)


def costs(standing: Standing) -> Plot | None:
    panels = {key: [entry for entry in standing.scored if entry.number(key) > 0] for key in _COSTS}
    if not (panels := {key: entries for key, entries in panels.items() if len(entries) > 1}):
        return None
    kinds = {_kind(entry) for entries in panels.values() for entry in entries}
    series = zip(dict.fromkeys([*_UNITS, *sorted(kinds)]), cycle(SERIES), strict=False)
    looks: dict[str, dict[str, Any]] = {
        kind: {"color": colour, "marker": marker} for kind, (colour, marker) in series if kind in kinds
    }
    figure = new_figure(2.4)
    axes = figure.subplots(1, len(panels), squeeze=False, sharey=True)[0]
    for ax, (key, entries) in zip(axes, panels.items(), strict=True):
        for kind, look in looks.items():
            own = [entry for entry in entries if _kind(entry) == kind]
            ax.plot(
                [e.number(key) for e in own],
                [e.number("wer") for e in own],
                linestyle="",
                mew=0,
                ms=4.8,
                **look,
            )
        _spread(ax, [entry.number(key) for entry in entries])
        ax.set_xlabel(_COSTS[key])
        ax.margins(0.12)
        ax.grid(axis="y")
    for ax, (key, entries) in zip(axes, panels.items(), strict=True):
        _number(ax, {entry.place: (entry.number(key), entry.number("wer")) for entry in entries[:_FEW]})
    axes[0].set_ylabel(f"WER on {standing.set} (%)")
    add_legend(figure, looks)
    note = "Numbers are places on dev, where there is room. A panel has the cells that have its measure."
    return saved(figure, f"costs.{standing.set}", f"What accuracy costs on {standing.set}", note)


def error_bars(table: Table) -> Plot:
    figure = new_figure(_height(len(table.rows)))
    ax, left, legend = figure.subplots(), np.zeros(len(table.rows)), {}
    for heading, colour in zip(KINDS.values(), (BLUE, ORANGE, GREY, PALE), strict=True):
        if heading in table.header:
            right = left + [float(row[table.header.index(heading)]) for row in table.rows]
            boxes = [_box(left[y], right[y], y, 0.33) for y in range(len(left))]
            ax.add_collection(PolyCollection(boxes, facecolors=colour, edgecolors="white", linewidths=0.4))
            left, legend[heading.lower()] = right, _swatch(colour)
    ax.set(xlim=(0, 1.02 * left.max() or 1), xlabel="Errors per 100 reference words")
    _rows(ax, [row[0] for row in table.rows])
    add_legend(figure, legend)
    return saved(figure, table.name, table.title, "Each bar adds up to the cell's WER.")


def tuning(curves: Mapping[str, Sequence[Mapping[str, Any]]]) -> Plot | None:
    """By cell, the winner first. A curve has a `weight`, the `points` tried and the value `chosen`."""
    panels = defaultdict[str, list[tuple[str, Mapping[str, Any]]]](list)
    for name, own in curves.items():
        for curve in own:
            weight = curve["weight"].rpartition(".")[2]
            panels[_WEIGHTS.get(weight, f"Added weight: {weight.replace('_', ' ')}")].append((name, curve))
    if not panels:
        return None
    leaders = dict.fromkeys(
        [*(lines[0][0] for lines in panels.values()), *(name for name in curves if curves[name])]
    )
    shown = [name for name in curves if name in list(leaders)[: len(SERIES) - 1]]
    looks: dict[str, dict[str, Any]] = {
        name: {"color": c, "marker": m} for name, (c, m) in zip(shown, SERIES, strict=False)
    }
    across = min(3, len(panels))
    down = math.ceil(len(panels) / across)
    figure = new_figure(0.7 + 1.75 * down)
    for number, (heading, lines) in enumerate(
        sorted(panels.items(), key=lambda item: item[0] not in _WEIGHTS.values())
    ):
        ax = figure.add_subplot(down, across, number + 1)
        rest = [curve["points"] for name, curve in lines if name not in looks]
        ax.add_collection(LineCollection(rest, colors=PALE, linewidths=0.6))
        for name, curve in (line for line in reversed(lines) if line[0] in looks):
            values, rates = zip(*curve["points"], strict=True)
            ax.plot(values, rates, markevery=[values.index(curve["chosen"])], **looks[name])
        ax.autoscale_view()
        ax.set(xlabel=heading, ylabel="WER on dev (%)" * (number % across == 0))
        ax.locator_params(nbins=5)
        ax.grid(axis="y")
    add_legend(
        figure,
        {name: look | {"linestyle": "-"} for name, look in looks.items()},
        max(1, min(4, 115 // (max(map(len, looks)) + 6))),
    )
    note = "One weight varies while the others stay as tuned. A mark shows the value chosen."
    folds = any(len({name for name, _ in lines}) < len(lines) for lines in panels.values())
    note += " Each fold has its curve." * folds
    return saved(
        figure, "tuning", "Tuning on dev", note + " Further cells are grey." * (len(leaders) > len(looks))
    )


def _height(rows: int) -> float:
    return 0.75 + max(0.18 * min(rows, _FEW), 0.095 * rows)


def _rows(ax: Axes, names: Sequence[str], named: bool = True, banded: bool = True) -> None:
    """A row for each name, from the top down. Too long a name loses its middle, or it would leave no plot."""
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


def _kind(entry: Entry) -> str:
    return next((kind for kind in _UNITS if entry.row["unit"].startswith(kind)), entry.row["unit"])


def _spread(ax: Axes, values: Sequence[float]) -> None:
    """Logarithmic where the values span a power of ten."""
    if (span := max(values) / min(values)) >= 10:
        ax.set_xscale("log")
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 3) if span < 200 else (1,)))
        ax.xaxis.set_minor_locator(NullLocator())
    else:
        ax.xaxis.set_major_locator(MaxNLocator(4))
    ax.xaxis.set_major_formatter(EngFormatter(sep="") if max(values) >= 10_000 else "{x:g}")


def _number(ax: Axes, points: Mapping[int, tuple[float, float]]) -> None:
    """Each point's number, on a side where it covers no other point or number."""
    ax.autoscale_view()
    spots = (ax.transScale + ax.transLimits).transform(list(points.values()))
    taken = list(spots)
    for (place, point), spot in zip(points.items(), spots, strict=True):
        for side in (1, -1):
            wanted = spot + np.array([0.055 * side, 0])
            if not any((abs(wanted - other) < (0.05, 0.05)).all() for other in taken):
                align: dict[str, Any] = {"ha": "left" if side > 0 else "right", "va": "center_baseline"}
                label = ax.annotate(
                    str(place), point, (4 * side, 0), textcoords="offset points", size=6, **align
                )
                label.set_in_layout(False)
                taken.append(wanted)
                break

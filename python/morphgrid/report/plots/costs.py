"""WER against lexicon size, speed and bits per character."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, LogLocator, MaxNLocator, NullLocator

from morphgrid.report.caveats import BITS_NOTE, listed
from morphgrid.report.plots.figures import Plot, add_legend, kind_look, new_figure, saved
from morphgrid.report.results import WER
from morphgrid.report.standing import UNIT_KINDS, Standing

_MOST_NUMBERED = 24
_COSTS = {"lexicon_size": "Lexicon size", "rtf": "Real-time factor", "bits_per_char": "Bits per character"}
_COSTS_OF_TEXT = {"lexicon_size": "Lexicon size", "ngrams": "N-grams"}


def costs(standing: Standing) -> Plot | None:
    """Plot WER against lexicon size, speed and bits per character, for each that at least two cells have."""
    measure = standing.measure
    names = _COSTS if measure is WER else _COSTS_OF_TEXT
    panels = {key: [entry for entry in standing.scored if entry.number(key) > 0] for key in names}
    if not (panels := {key: entries for key, entries in panels.items() if len(entries) > 1}):
        return None
    kinds = {entry.kind for entries in panels.values() for entry in entries}
    looks = {kind: kind_look(kind) for kind in dict.fromkeys([*UNIT_KINDS, *sorted(kinds)]) if kind in kinds}
    figure = new_figure(2.4)
    axes = figure.subplots(1, len(panels), squeeze=False, sharey=True)[0]
    for ax, (key, entries) in zip(axes, panels.items(), strict=True):
        for kind, look in looks.items():
            own = [entry for entry in entries if entry.kind == kind]
            cost, figures = ([entry.number(column) for entry in own] for column in (key, measure.key))
            ax.plot(cost, figures, linestyle="", mew=0, ms=4.8, **look)
        _set_scale(ax, [entry.number(key) for entry in entries])
        ax.set_xlabel(names[key])
        ax.margins(0.12)
        ax.grid(axis="y")
    for ax, (key, entries) in zip(axes, panels.items(), strict=True):
        points = {
            entry.place: (entry.number(key), entry.number(measure.key)) for entry in entries[:_MOST_NUMBERED]
        }
        _number(ax, points)
    axes[0].set_ylabel(measure.axis.format(standing.set))
    add_legend(figure, looks)
    note = "The number beside a point is the cell's rank on dev, and is left out where there is no room."
    note += " A cell that lacks a panel's measure is missing from that panel." * any(
        len(entries) < len(standing.scored) for entries in panels.values()
    )
    note += f" {BITS_NOTE}" * ("bits_per_char" in panels)
    title = f"{measure.title} on {standing.set} against {listed([names[key].lower() for key in panels])}"
    return saved(figure, f"costs.{standing.set}", title, note)


def _set_scale(ax: Axes, values: Sequence[float]) -> None:
    """Set the ticks of the x axis, and make it logarithmic if the values span a power of ten."""
    if (span := max(values) / min(values)) >= 10:
        ax.set_xscale("log")
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 3) if span < 200 else (1,)))
        ax.xaxis.set_minor_locator(NullLocator())
    else:
        ax.xaxis.set_major_locator(MaxNLocator(4))
    ax.xaxis.set_major_formatter(EngFormatter(sep="") if max(values) >= 10_000 else "{x:g}")


def _number(ax: Axes, points: Mapping[int, tuple[float, float]]) -> None:
    """Write each point's number beside it, on a side where it covers no other point or number."""
    ax.autoscale_view()
    spots = (ax.transScale + ax.transLimits).transform(list(points.values()))
    taken = list(spots)
    for (place, point), spot in zip(points.items(), spots, strict=True):
        for side in (1, -1):
            wanted = spot + np.array([0.06 * side, 0])
            if not any((abs(wanted - other) < (0.058, 0.05)).all() for other in taken):
                align: dict[str, Any] = {"ha": "left" if side > 0 else "right", "va": "center_baseline"}
                label = ax.annotate(str(place), point, (4 * side, 0), textcoords="offset points", **align)
                label.set_in_layout(False)
                taken.append(wanted)
                break

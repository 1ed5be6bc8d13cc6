"""Learning curves."""

import numpy as np
from matplotlib.ticker import EngFormatter, NullLocator

from morphgrid.report.curves import AXES, Curve
from morphgrid.report.plots.figures import INK, Plot, add_legend, line_looks, new_figure, saved

_DODGE = 0.008
"""The share of the axis by which each series stands beside the one before, so that no bar hides another."""


def learning_curve(curve: Curve, subset: str) -> Plot:
    """Plot each series with its intervals, and beside them the paired difference of words and sub-words."""
    entries = [entry for own in curve.series.values() for entry in own]
    measure, sizes = entries[0].measure, sorted({entry.number(curve.axis) for entry in entries})
    figure = new_figure(2.7)
    axes = figure.subplots(1, 1 + (len(curve.duels) > 1), squeeze=False)[0]
    looks = line_looks({label: own[0].kind for label, own in curve.series.items()})
    for number, (label, own) in enumerate(curve.series.items()):
        keys = curve.axis, measure.key, "ci_low", "ci_high"
        x, y, low, high = np.array([[entry.number(key) for entry in own] for key in keys])
        x *= (sizes[-1] / sizes[0]) ** (_DODGE * min(1, 6 / len(looks)) * (number - (len(looks) - 1) / 2))
        axes[0].vlines(x, low, high, color=looks[label]["color"], linewidth=0.7)
        axes[0].plot(x, y, mew=0, ms=4.5, **looks[label])
    axes[0].set_ylabel(measure.axis.format(subset))
    note = "Bars are 95 % intervals. Each sample lies inside the next."
    for ax in axes[1:]:
        x, y, low, high = np.array([(own.size, own.difference, own.low, own.high) for own in curve.duels]).T
        ax.axhline(0, color=INK, linewidth=0.5)
        ax.vlines(x, low, high, color=INK, linewidth=0.7)
        ax.plot(x, y, color=INK, marker="o", mew=0, ms=4.5)
        ax.set_ylabel(f"Words less sub-words ({measure.steps})")
        note += " On the right, dev chose the best cell of each kind at each size, and the intervals are "
        note += "paired. Below 0, words are better."
    ticks = sorted({float(f"{size:.2g}") for size in sizes})
    for ax in axes:
        ax.set(xscale="log", xlabel=AXES[curve.axis].capitalize())
        ax.set_xticks(ticks[:: 1 + len(ticks) // 9])
        ax.xaxis.set_minor_locator(NullLocator())
        ax.xaxis.set_major_formatter(EngFormatter(sep="") if sizes[0] >= 100 else "{x:g}")
        ax.grid(axis="y")
    add_legend(figure, looks)
    return saved(figure, curve.name, curve.title, note)

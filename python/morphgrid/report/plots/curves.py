"""Learning curves."""

import numpy as np
from matplotlib.ticker import EngFormatter, NullLocator

from morphgrid.report.curves import AXES, Curve
from morphgrid.report.plots.figures import INK, Plot, add_legend, dodge, line_looks, new_figure, saved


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
        x *= (sizes[-1] / sizes[0]) ** dodge(number, len(looks))
        axes[0].vlines(x, low, high, color=looks[label]["color"], linewidth=0.7)
        axes[0].plot(x, y, mew=0, ms=4.5, **looks[label])
    axes[0].set_ylabel(measure.axis.format(subset))
    note = "Bars are 95 % intervals. Each sample is a part of the next larger one."
    for ax in axes[1:]:
        x, y, low, high = np.array([(d.size, d.difference, d.test.low, d.test.high) for d in curve.duels]).T
        ax.axhline(0, color=INK, linewidth=0.5)
        ax.vlines(x, low, high, color=INK, linewidth=0.7)
        ax.plot(x, y, color=INK, marker="o", mew=0, ms=4.5)
        ax.set_ylabel(f"Words minus sub-words\n({measure.steps})")
        note += " The right panel compares the word cell and the sub-word cell that were best on dev at each "
        note += "size, with paired intervals. Below 0, words are better."
    ticks = sorted({float(f"{size:.2g}") for size in sizes})
    for ax in axes:
        ax.set(xscale="log", xlabel=AXES[curve.axis].capitalize())
        ax.set_xticks(ticks[:: 1 + len(ticks) // 9])
        ax.xaxis.set_minor_locator(NullLocator())
        ax.xaxis.set_major_formatter(EngFormatter(sep="") if sizes[0] >= 100 else "{x:g}")
        ax.grid(axis="y")
    add_legend(figure, looks)
    return saved(figure, curve.name, curve.title, note)

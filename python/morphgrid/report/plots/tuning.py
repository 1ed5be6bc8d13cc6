"""The curves along which each weight was tuned on dev."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from textwrap import wrap
from typing import Any

from matplotlib.collections import LineCollection

from morphgrid.report.plots.figures import PALE, Plot, add_legend, line_looks, new_figure, saved

_MOST_COLOURED = 7
_WEIGHTS = {"lm_weight": "LM weight", "word_penalty": "Word penalty", "sharpness": "Sharpness of posteriors"}


def tuning(curves: Mapping[str, Sequence[Mapping[str, Any]]], kinds: Mapping[str, str]) -> Plot | None:
    """Plot each cell's curves, the winner first. A curve has a `weight`, `points` and a value `chosen`.

    `kinds` has the kind of each cell's unit.
    """
    panels = defaultdict[str, list[tuple[str, Mapping[str, Any]]]](list)
    for name, own in curves.items():
        for curve in own:
            panels[_heading(curve["weight"])].append((name, curve))
    if not panels:
        return None
    firsts = (lines[0][0] for lines in panels.values())
    leaders = dict.fromkeys([*firsts, *(name for name in curves if curves[name])])
    looks = line_looks({name: kinds[name] for name in curves if name in list(leaders)[:_MOST_COLOURED]})
    across = min(3, len(panels))
    down = math.ceil(len(panels) / across)
    figure = new_figure(0.7 + 1.75 * down)
    ordered = sorted(panels.items(), key=lambda item: item[0] not in _WEIGHTS.values())
    for number, (heading, lines) in enumerate(ordered):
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
    add_legend(figure, looks)
    note = "In each panel, one weight varies while the others stay as tuned. A marker shows the value chosen."
    smooth = any(
        dict(own["points"])[own["chosen"]] > min(dict(own["points"]).values())
        for own in chain(*curves.values())
    )
    note += " Smooth tuning may pass over a curve's lowest point, since that point may be luck." * smooth
    folds = any(len({curve["weight"] for curve in own}) < len(own) for own in curves.values())
    note += " Each fold has a curve of its own." * folds
    note += " The cells that the legend does not name are grey." * (len(leaders) > len(looks))
    return saved(figure, "tuning", "Tuning on dev", note)


def _heading(weight: str) -> str:
    owner, _, measure = weight.rpartition(".")
    if measure == "vote":
        return "\n".join(wrap(f"Vote of {owner}", 34))
    return _WEIGHTS.get(measure, f"Added weight: {measure.replace('_', ' ')}")

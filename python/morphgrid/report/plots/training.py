"""The loss of each network as it trained."""

import math
from collections.abc import Mapping, Sequence
from itertools import islice
from textwrap import fill
from typing import Any

import numpy as np

from morphgrid.report.caveats import notes
from morphgrid.report.plots.figures import GREY, INK, Plot, add_legend, new_figure, saved
from morphgrid.report.results import Row

_MOST_PANELS, _MOST_POINTS, _ACROSS = 12, 100, 3
_LOOKS: dict[str, dict[str, Any]] = {
    "training text or speech": {"color": GREY, "linestyle": "-"},
    "held-out text": {"color": INK, "marker": "x", "linestyle": ""},
}


def training_curves(networks: Mapping[str, Sequence[Row]]) -> Plot | None:
    """Plot a panel for each network, from the rows of its curve.tsv."""
    if not (shown := dict(islice((item for item in networks.items() if item[1]), _MOST_PANELS))):
        return None
    across, down = min(_ACROSS, len(shown)), math.ceil(len(shown) / _ACROSS)
    figure, (trained, held_out) = new_figure(0.5 + 1.6 * down), _LOOKS.values()
    for number, (name, rows) in enumerate(shown.items()):
        ax = figure.add_subplot(down, across, number + 1)
        points = np.array([[float(row["update"]), float(row["loss"])] for row in rows])
        means = [part.mean(axis=0) for part in np.array_split(points, min(len(points), _MOST_POINTS))]
        ax.plot(*np.transpose(means), **trained)
        if checks := [row for row in rows if row.get("held_out_loss")]:
            ax.plot(*([float(row[key]) for row in checks] for key in ("update", "held_out_loss")), **held_out)
        ax.set(xlabel="Updates", ylabel="Loss (nats)" * (number % across == 0))
        ax.set_title(fill(name, 36), size=7)
        ax.locator_params(nbins=5)
        ax.grid(axis="y")
    if any(row.get("held_out_loss") for rows in shown.values() for row in rows):
        add_legend(figure, _LOOKS)
    note = notes(
        "The loss is per frame or token.",
        f"A curve of more than {_MOST_POINTS} updates is smoothed by averaging neighbouring ones."
        * any(len(rows) > _MOST_POINTS for rows in shown.values()),
        "Networks with different outputs have different losses, so the panels cannot be compared."
        * (len(shown) > 1),
        f"Only the first {_MOST_PANELS} networks are drawn." * (len(networks) > _MOST_PANELS),
    )
    return saved(figure, "training", "Training of the networks", note)

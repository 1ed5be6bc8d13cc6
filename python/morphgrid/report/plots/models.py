"""The same systems on several acoustic models, to show whether they keep their order."""

from collections.abc import Mapping, Sequence
from itertools import combinations, islice

import numpy as np

from morphgrid.grouping import grouped
from morphgrid.report.caveats import listed, notes
from morphgrid.report.comparisons import PairTests
from morphgrid.report.plots.figures import (
    NARROW,
    WIDE,
    Plot,
    add_legend,
    dodge,
    line_looks,
    new_figure,
    saved,
)
from morphgrid.report.results import Row
from morphgrid.report.standing import Entry, Standing
from morphgrid.scoring.significance import LEVEL

_MOST_LINES = 12
_MOST_REVERSALS = 4


def across_models(standing: Standing, pairs: Sequence[Row]) -> Plot | None:
    """Plot a line for each unit and LM that decodes with two or more acoustic models."""
    cells = [entry for entry in standing.scored if entry.row["lexicon_size"]]
    systems = grouped(cells, lambda entry: entry.name.removeprefix(f"{entry.row['acoustic_model']}."))
    shared = (item for item in systems.items() if len(item[1]) > 1)
    lines = {name: {e.row["acoustic_model"]: e for e in own} for name, own in islice(shared, _MOST_LINES)}
    if len(lines) < 2:
        return None
    # The best model on dev comes last.
    ordered = sorted((e for line in lines.values() for e in line.values()), key=lambda entry: entry.place)
    models = list(dict.fromkeys(entry.row["acoustic_model"] for entry in ordered))[::-1]
    looks = line_looks({name: systems[name][0].kind for name in lines})
    # In one column, a phone shows all the models at once, and so any lines that cross.
    is_small = len(lines) <= 4 and max(map(len, lines)) <= 36 and len(models) * max(map(len, models)) <= 30
    figure = new_figure(2.9, NARROW if is_small else WIDE)
    ax = figure.subplots()
    for number, (name, line) in enumerate(lines.items()):
        own = {place: line[model] for place, model in enumerate(models) if model in line}
        x = np.array(list(own)) + len(models) * dodge(number, len(lines))
        low, high = ([entry.number(key) for entry in own.values()] for key in ("ci_low", "ci_high"))
        ax.vlines(x, low, high, color=looks[name]["color"], linewidth=0.7)
        ax.plot(x, [entry.exact for entry in own.values()], mew=0, ms=4.8, **looks[name])
    ax.set_xticks(range(len(models)), models)
    ax.set(
        xlim=(-0.3, len(models) - 0.7),
        xlabel="Acoustic model",
        ylabel=standing.measure.axis.format(standing.set),
    )
    ax.grid(axis="y")
    add_legend(figure, looks)
    note = notes(
        _describe_order(lines, PairTests(pairs, standing.set)),
        "Bars are 95 % intervals." * bool(ordered[0].row["ci_low"]),
        f"Only the {_MOST_LINES} systems that are best on dev are drawn." * any(shared),
    )
    return saved(figure, f"models.{standing.set}", f"Units across acoustic models on {standing.set}", note)


def _describe_order(lines: Mapping[str, Mapping[str, Entry]], tests: PairTests) -> str:
    """Say whether any two systems change places, and on which models each is significantly ahead."""
    crossing, reversals = False, []
    for (a, ours), (b, theirs) in combinations(lines.items(), 2):
        differing = [model for model in ours if model in theirs and ours[model].exact != theirs[model].exact]
        leaders = {model: a if ours[model].exact < theirs[model].exact else b for model in differing}
        crossing |= len(set(leaders.values())) > 1
        clear = [own for own in differing if tests.between(ours[own].name, theirs[own].name).p_value < LEVEL]
        if len(won := grouped(clear, leaders.__getitem__)) > 1:
            reversals.append(f"{a} beats {b} on {listed(won[a])}, but loses to it on {listed(won[b])}")
    if more := reversals[_MOST_REVERSALS:]:
        reversals[_MOST_REVERSALS:] = [f"{len(more)} more of the pairs change{'s' * (not more[1:])} places"]
    if reversals:
        named = "; ".join(reversals)
        return f"The order depends on the acoustic model: {named} (p below 0.05 each way, uncorrected)."
    if crossing:
        return "Some lines cross, but no two systems are each significantly ahead of the other on some model."
    return "The systems keep their order on every acoustic model."

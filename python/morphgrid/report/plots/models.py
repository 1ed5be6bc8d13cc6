"""The same systems on several acoustic models, to show whether they keep their order."""

from collections.abc import Mapping, Sequence
from itertools import combinations, islice

from morphgrid.grouping import grouped
from morphgrid.report.comparisons import Pairs
from morphgrid.report.plots.figures import Plot, add_legend, line_looks, new_figure, saved
from morphgrid.report.results import Row
from morphgrid.report.standing import Entry, Standing
from morphgrid.scoring.significance import LEVEL

_MOST_LINES = 12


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
    figure = new_figure(2.9)
    ax = figure.subplots()
    for name, line in lines.items():
        places = [place for place, model in enumerate(models) if model in line]
        ax.plot(places, [line[models[place]].exact for place in places], mew=0, ms=4.8, **looks[name])
    ax.set_xticks(range(len(models)), models)
    ax.set(
        xlim=(-0.3, len(models) - 0.7),
        xlabel="Acoustic model",
        ylabel=standing.measure.axis.format(standing.set),
    )
    ax.grid(axis="y")
    add_legend(figure, looks)
    note = _order(lines, Pairs(pairs, standing.set))
    note += f" Only the {_MOST_LINES} systems that are best on dev are drawn." * any(shared)
    return saved(figure, f"models.{standing.set}", f"Units across acoustic models on {standing.set}", note)


def _order(lines: Mapping[str, Mapping[str, Entry]], tests: Pairs) -> str:
    """Say whether any two systems change places, and whether the tests show it on both sides."""
    crossing, shown = 0, []
    for (a, ours), (b, theirs) in combinations(lines.items(), 2):
        both = [(ours[model], theirs[model]) for model in ours if model in theirs]
        ahead = [(one.exact < other.exact, one, other) for one, other in both if one.exact != other.exact]
        crossing += len({is_ahead for is_ahead, *_ in ahead}) > 1
        if len({own for own, one, other in ahead if tests.between(one.name, other.name).p_value < LEVEL}) > 1:
            shown.append(f"{a} and {b}")
    if shown:
        named = "; ".join(shown)
        return f"The order depends on the acoustic model for {named} (p below 0.05 each way, uncorrected)."
    if crossing:
        return "Some lines cross, but no two systems are each significantly ahead of the other on some model."
    return "The systems keep their order on every acoustic model."

"""Stage 10: a row of the results, and its figures over the replicates."""

from collections.abc import Mapping, Sequence
from statistics import fmean, stdev
from typing import Any, NotRequired, TypedDict

from morphgrid.pipeline import folders
from morphgrid.report.results import Measure

BySet = Mapping[str, folders.Scores | None]
"""The scores on each set. A cell that failed has None, and gets a row without figures."""


class Row(TypedDict):
    labels: dict[str, str]
    scores: BySet
    """The scores of the first replicate."""
    later: NotRequired[Sequence[BySet]]
    """The scores of the further replicates, if anything in the row is random."""
    folds_apart: NotRequired[bool]
    """Whether the folds of a replicate share nothing random."""


def replicates_of(row: Row, subset: str) -> list[folders.Scores]:
    """Return the row's scores on a set, one for each replicate.

    The list is empty if any replicate failed, since the mean of the others could be too good.
    """
    every = [own.get(subset) for own in (row["scores"], *row.get("later", ()))]
    return list(filter(None, every)) if all(every) else []


def mean_figures(replicates: Sequence[Mapping[str, Any]], measure: Measure) -> dict[str, Any]:
    """Return the columns of results.tsv that are means over the replicates' figures, with their spread."""
    means: dict[str, Any] = {"replicates": len(replicates)}
    if len(replicates) == 1:
        return {**replicates[0], **means}
    for key, spec in measure.columns.items():
        values = [own.get(key) for own in replicates]
        if not (known := [value for value in values if value not in (None, "")]):
            continue
        if not spec:
            means[key] = ", ".join(dict.fromkeys(", ".join(map(str, known)).split(", ")))
        elif known == values:
            means[key] = round(fmean(known)) if spec == "d" else fmean(known)
    spread = stdev(own[measure.key] for own in replicates)
    return means | {measure.total: round(means[measure.total], 2), measure.sd: spread}

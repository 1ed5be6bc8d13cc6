"""Tuning the weights of N-best lists on a smoothed error count."""

from collections.abc import Mapping, Sequence

import numpy as np

from morphgrid.arrays import Floats
from morphgrid.rescoring.nbest import NBest
from morphgrid.scoring.align import error_counts
from morphgrid.scoring.smooth_tuning import Choices, Term
from morphgrid.scoring.tuning import Range
from morphgrid.scoring.words import scored_words

USUAL_SHARPNESS = 0.5
"""The typical sharpness of a cell's costs. Outside lists are scaled to it, to share the starting weights."""


def list_errors(lists: NBest, references: Mapping[str, Sequence[str]]) -> Floats:
    """Return the word errors of each hypothesis, as a table."""
    owners = (name for name, entries in lists.lists.items() for _ in entries)
    repeated = {str(number): references[name] for number, name in enumerate(owners)}
    hypotheses = {str(n): scored_words(" ".join(entry.words)) for n, entry in enumerate(lists.hypotheses)}
    return lists.padded(error_counts(repeated, hypotheses).values())


def tune_lists(
    lists: NBest, errors: Floats, starts: Mapping[str, float], ranges: Mapping[str, Range]
) -> tuple[dict[str, float], float]:
    """Return the weights for `lists.costs`, and the sharpness that turns those costs into posteriors."""
    choices, terms = Choices(errors, lists.filled), {"": Term(lists.graph, 1, 1, 1)}
    tables = {"lm_weight": lists.acoustic, "word_penalty": lists.penalties, **lists.features}
    for name, span in ranges.items():
        start, limits = starts[name], span.limits
        if name == "lm_weight":  # The acoustic cost is divided by it.
            start, limits = 1 / start, (1 / limits[1], 1 / limits[0])
            if not lists.graph.any():
                start = choices.sharpness(lists.acoustic) / USUAL_SHARPNESS
        terms[name] = Term(tables[name], float(np.clip(start, *limits)), *limits)
    weights, sharpness = choices.tune(terms)
    if "lm_weight" in weights:
        weights["lm_weight"] = 1 / weights["lm_weight"]
    return {name: span.nearest(weights[name]) for name, span in ranges.items()}, sharpness

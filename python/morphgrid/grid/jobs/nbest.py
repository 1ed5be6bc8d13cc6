"""Stage 9: N-best lists, and choosing from them with further scores."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from morphgrid.files import read_json, read_table
from morphgrid.grid.jobs.hypotheses import Weights, Words, search_ranges, settle_weights, write_hypotheses
from morphgrid.grid.jobs.timing import record_time
from morphgrid.rescoring.lattice import Lattices
from morphgrid.rescoring.nbest import NBest
from morphgrid.rescoring.search import nbest
from morphgrid.scoring.tuning import Range
from morphgrid.units.tokens import Tokens

_USUAL_RANGE = Range([0, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8], 0, 20)
# The grammar's measure is a share of a sentence, not a log probability, and the paper tries negative weights.
_RANGES = {"linked": Range([-4, -2, -1, 0, 1, 2, 4, 8], -200, 200)}


def _only(value: float) -> Range:
    return Range([value], value, value)


def extract(out: Path, inventory: Path, rescored: Path, size: int) -> None:
    spellings, weights = Tokens(inventory).spellings, read_json(rescored / "weights.json")
    lattices = Lattices.load(rescored / "lattices")
    lists = nbest(lattices, spellings, size, weights["lm_weight"], weights["word_penalty"])
    ranked = NBest.of(lists, spellings)
    _keep_choices(ranked, read_table(rescored / "words.txt"), weights)
    ranked.save(out / "lists")
    shutil.copy(rescored / "weights.json", out)
    record_time(out, rescored)


def _keep_choices(ranked: NBest, chosen: Mapping[str, list[str]], weights: Weights) -> None:
    """Without an LM, homophones tie. The lattice's choice must win again under a weight of 0."""
    costs, ranks = ranked.costs(weights), ranked.ranks(weights)
    for row, (name, entries) in enumerate(ranked.lists.items()):
        for column, entry in enumerate(entries):
            if column != ranks[row] and list(entry.words) == chosen[name]:
                ranked.graph[row, column] -= costs[row, column] - costs[row, ranks[row]] + 1e-6


def choose(
    out: Path,
    inventory: Path,
    lists: Path,
    scores: Mapping[str, Path],
    fixed: Mapping[str, float],
    retune: bool,
    tuning: Mapping[str, Path],
) -> None:
    """A folder of `scores` holds costs.json: for each of its measures, a cost per hypothesis."""
    ranked, tokens, base = NBest.load(lists / "lists"), Tokens(inventory), read_json(lists / "weights.json")
    ranges = search_ranges(**base) if retune else {name: _only(value) for name, value in base.items()}
    ranges |= dict.fromkeys(ranked.features, _USUAL_RANGE)
    for name, folder in scores.items():
        for measure, costs in read_json(folder / "costs.json").items():
            ranked.add(f"{name}.{measure}", costs)
            ranges[f"{name}.{measure}"] = (
                _only(fixed[name]) if name in fixed else _RANGES.get(measure, _USUAL_RANGE)
            )

    def recognise(points: list[Weights]) -> list[dict[str, Words]]:
        return [{name: entry.words for name, entry in ranked.choose(point).items()} for point in points]

    weights, tuning_time = settle_weights(out, tuning, recognise, ranges)
    ranked.save(out / "lists")
    best = ranked.choose(weights)
    write_hypotheses(
        out,
        {name: h.words for name, h in best.items()},
        {name: tokens.units(h.tokens) for name, h in best.items()},
    )
    record_time(out, lists, *scores.values(), without=tuning_time)

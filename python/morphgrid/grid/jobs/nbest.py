"""Stage 9: N-best lists, and choosing from them with further scores."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from morphgrid.files import read_json
from morphgrid.grid.jobs.hypotheses import Weights, Words, search_ranges, settle_weights, write_hypotheses
from morphgrid.grid.jobs.timing import record_time
from morphgrid.rescoring.lattice import Lattices
from morphgrid.rescoring.nbest import NBest
from morphgrid.rescoring.search import nbest
from morphgrid.scoring.tuning import Range
from morphgrid.units.tokens import Tokens

SCORE_WEIGHTS = Range([0, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8], 0, 20)


def extract(out: Path, inventory: Path, rescored: Path, size: int) -> None:
    spellings, weights = Tokens(inventory).spellings, read_json(rescored / "weights.json")
    lattices = Lattices.load(rescored / "lattices")
    lists = nbest(lattices, spellings, size, weights["lm_weight"], weights["word_penalty"])
    NBest.of(lists, spellings).save(out / "lists")
    shutil.copy(rescored / "weights.json", out)
    record_time(out, rescored)


def choose(
    out: Path, inventory: Path, lists: Path, scores: Mapping[str, Path], tuning: Mapping[str, Path]
) -> None:
    """A folder of `scores` holds costs.json: for each of its measures, a cost per hypothesis."""
    ranked, tokens = NBest.load(lists / "lists"), Tokens(inventory)
    for name, folder in scores.items():
        for measure, costs in read_json(folder / "costs.json").items():
            ranked.add(f"{name}.{measure}", costs)

    def recognise(points: list[Weights]) -> list[dict[str, Words]]:
        return [{name: entry.words for name, entry in ranked.choose(point).items()} for point in points]

    ranges = search_ranges(**read_json(lists / "weights.json")) | dict.fromkeys(
        ranked.features, SCORE_WEIGHTS
    )
    weights, tuning_time = settle_weights(out, tuning, recognise, ranges)
    ranked.save(out / "lists")
    best = ranked.choose(weights)
    write_hypotheses(
        out,
        {name: h.words for name, h in best.items()},
        {name: tokens.units(h.tokens) for name, h in best.items()},
    )
    record_time(out, lists, *scores.values(), without=tuning_time)

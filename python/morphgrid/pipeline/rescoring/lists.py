"""Stage 9: N-best lists, and choosing from them with further scores."""

import shutil
from collections.abc import Mapping, Sequence
from statistics import median_low

from morphgrid.engine.task import Output, Task
from morphgrid.files import read_json, read_table, write_json, write_table
from morphgrid.pipeline import folders
from morphgrid.pipeline.decoding.weights import Weigh, Weights, Words, search_ranges
from morphgrid.rescoring.lattice import Lattices
from morphgrid.rescoring.list_tuning import list_errors, tune_lists
from morphgrid.rescoring.nbest import NBest
from morphgrid.rescoring.search import nbest
from morphgrid.scoring.tuning import Range
from morphgrid.units.tokens import Tokens

_USUAL_RANGE = Range([0, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8], 0, 20)


class MakeLists(Task, folders.Lists):
    """Draw the best distinct word sequences from a second pass's lattices."""

    stage = 9

    inventory: folders.Inventory
    best: folders.Hypotheses
    size: int

    def run(self) -> None:
        spellings, weights = Tokens(self.inventory.path).spellings, read_json(self.best.weights)
        lattices = Lattices.load(self.best.rescored)
        found = nbest(lattices, spellings, self.size, weights["lm_weight"], weights["word_penalty"])
        ranked = NBest.of(found, spellings)
        _keep_choices(ranked, read_table(self.best.words), weights)
        ranked.save(self.nbest)
        shutil.copy(self.best.weights, self.weights)
        self.record_time(self.best)


def _keep_choices(ranked: NBest, chosen: Mapping[str, list[str]], weights: Weights) -> None:
    """Lower the cost of the lattice's best path wherever another hypothesis would win in the list.

    Without an LM, homophones tie. A rescoring with a weight of 0 must still give the lattice's choice.
    """
    costs, ranks = ranked.costs(weights), ranked.ranks(weights)
    for row, (name, entries) in enumerate(ranked.lists.items()):
        for column, entry in enumerate(entries):
            if column != ranks[row] and list(entry.words) == chosen[name]:
                ranked.graph[row, column] -= costs[row, column] - costs[row, ranks[row]] + 1e-6


class RankLists(Weigh, folders.Lists):
    """Choose from N-best lists by their own scores and those of further models.

    `starts` has the starting weights for `smooth` tuning, under the same names as `scores`.
    """

    sharpness = Output("sharpness.json")
    """The factor that turns the costs into posteriors. Only smooth tuning finds one."""

    inventory: folders.Inventory | None = None
    lists: folders.Lists
    scores: Mapping[str, folders.Costs]
    fixed: Mapping[str, float]
    retune: bool
    smooth: bool = False
    starts: Mapping[str, float] | None = None

    def run(self) -> None:
        ranked, base = NBest.load(self.lists.nbest), read_json(self.lists.weights)
        starts = {"word_penalty": 0.0} | base  # A combination's lists have no LM weight or word penalty.
        ranges = search_ranges(starts.get("lm_weight", 1), starts["word_penalty"])
        if "lm_weight" not in base:
            del ranges["lm_weight"]
        ranges |= dict.fromkeys(ranked.features, _USUAL_RANGE)
        if not self.retune:
            ranges |= {name: _fixed_at(weight) for name, weight in starts.items()}
        for name, folder in self.scores.items():
            given = read_json(folder.ranges) if folder.ranges.exists() else {}
            for measure, costs in read_json(folder.costs).items():
                ranked.add(key := f"{name}.{measure}", costs)
                free = Range(*given[measure]) if measure in given else _USUAL_RANGE
                ranges[key] = _fixed_at(self.fixed[name]) if name in self.fixed else free
                if self.starts and name in self.starts:
                    starts[key] = self.starts[name]

        def recognise(points: list[Weights]) -> list[dict[str, Words]]:
            return [{name: entry.words for name, entry in ranked.choose(point).items()} for point in points]

        def fit(references: Mapping[str, Sequence[str]]) -> Weights:
            middles = {name: median_low(span.values) for name, span in ranges.items()}
            weights, sharpness = tune_lists(ranked, list_errors(ranked, references), middles | starts, ranges)
            write_json(self.sharpness, sharpness)
            return weights

        weights, tuning_time = self.settle_weights(recognise, ranges, fit=fit if self.smooth else None)
        ranked.save(self.nbest)
        best = ranked.choose(weights)
        write_table(self.words, {name: entry.words for name, entry in best.items()})
        if self.inventory:
            tokens = Tokens(self.inventory.path)
            write_table(self.units, {name: tokens.units(entry.tokens) for name, entry in best.items()})
        self.record_time(self.lists, *self.scores.values(), without=tuning_time)


def _fixed_at(value: float) -> Range:
    return Range([value], value, value)

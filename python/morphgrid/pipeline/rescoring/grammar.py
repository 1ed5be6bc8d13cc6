"""Rescoring by how much of each hypothesis the partial parser links."""

from typing import TYPE_CHECKING

from morphgrid.engine.task import Task
from morphgrid.files import write_json
from morphgrid.grammar.parser import Parser
from morphgrid.languages import load_language
from morphgrid.pipeline import folders
from morphgrid.pipeline.rescoring.settings import OneWeight
from morphgrid.rescoring.nbest import NBest

if TYPE_CHECKING:
    from morphgrid.pipeline.rescoring.plan import RescoringPlan


class Grammar(OneWeight):
    """The share of a hypothesis that the [partial parser](grammar.md) can link."""

    needs_rules = True

    def costs(self, plan: "RescoringPlan", name: str, lists: folders.Lists, folder: str) -> folders.Costs:
        return plan.add(f"{folder}/grammar", Parse(language=plan.study.language, lists=lists))


class Parse(Task, folders.Costs):
    """Write minus the linked share of each hypothesis as its cost.

    In the notation of the paper that docs/grammar.md follows, the cost is -lp / l and its weight is HC.
    """

    stage, cost = 9, 5

    language: str
    lists: folders.Lists

    def run(self) -> None:
        parser = Parser(load_language(self.language).entries)
        hypotheses = NBest.load(self.lists.nbest).hypotheses
        write_json(self.costs, {"linked": [-parser.linked_share(entry.words) for entry in hypotheses]})
        # The measure is a share of a sentence, not a log probability, and the paper tries negative weights.
        write_json(self.ranges, {"linked": [[-4, -2, -1, 0, 1, 2, 4, 8], -200, 200]})
        self.record_time(self.lists)

"""Rescoring by the n-gram model of any unit, whatever recogniser made the lists."""

import math
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

from morphgrid.files import write_json
from morphgrid.ngram.model import Model
from morphgrid.pipeline import folders
from morphgrid.pipeline.rescoring.settings import Rescoring
from morphgrid.pipeline.units.inventory import Segment
from morphgrid.rescoring.nbest import NBest
from morphgrid.rescoring.vocabulary import rarest
from morphgrid.settings.fields import Name
from morphgrid.units.inventory import Inventory

if TYPE_CHECKING:
    from morphgrid.pipeline.rescoring.plan import RescoringPlan


class Ngram(Rescoring):
    """One of the recipe's language models, over one of its units."""

    starting_weight = 0.0

    unit: Name = Field(description="The name of the entry in `units` that cuts the hypotheses into tokens.")
    lm: Name = Field(description="The name of the entry in `lms` that scores those tokens.")

    def uses(self) -> Mapping[str, Sequence[str]]:
        return {"units": [self.unit], "lms": [self.lm]}

    def costs(self, plan: "RescoringPlan", name: str, lists: folders.Lists, folder: str) -> folders.Costs:
        lm = plan.lm(self.unit, self.lm, plan.study.lms[self.lm])
        task = ScoreUnits(phones=plan.phones(), inventory=plan.inventory(self.unit), lm=lm, lists=lists)
        return plan.add(f"{folder}/scores/{name}", task)


class ScoreUnits(Segment, folders.Costs):
    """Write two costs: the LM's, and the number of letters in words that have an unknown token.

    An unknown token costs as much as the LM's rarest one. The second cost lets tuning on dev add a further
    penalty.
    """

    stage = 9

    lm: folders.Lm
    lists: folders.Lists

    def run(self) -> None:
        sentences = [entry.words for entry in NBest.load(self.lists.nbest).hypotheses]
        tokens, model = self.segment(set(chain(*sentences))), Model.load(self.lm.model)
        opening, floor, known = Inventory(self.inventory.path).separator, rarest(model), set(model.vocabulary)
        scores = model.score([*opening, *chain(*map(tokens.__getitem__, words))] for words in sentences)
        letters = {word: 0 if known.issuperset(units) else len(word) for word, units in tokens.items()}
        costs = [-math.log(10) * float(np.nan_to_num(row, nan=floor).sum()) for row in scores]
        unknown = [sum(map(letters.__getitem__, words)) for words in sentences]
        write_json(self.costs, {"lm": costs, "unknown": unknown})
        self.record_time(self.lists)

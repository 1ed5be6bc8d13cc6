"""Rescoring by a user's own scores for the lists that `morphgrid nbest` wrote."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from pydantic import Field

from morphgrid.corpora.scored_texts import ScoreKeys
from morphgrid.corpora.speech.prepared import pooled_name
from morphgrid.engine.task import Source, Task
from morphgrid.files import write_json
from morphgrid.pipeline import folders
from morphgrid.pipeline.outside.settings import ScoreKey
from morphgrid.pipeline.rescoring.settings import OneWeight
from morphgrid.rescoring.given import GivenScores
from morphgrid.rescoring.nbest import NBest
from morphgrid.settings.fields import UserPath, known, mistake

if TYPE_CHECKING:
    from morphgrid.pipeline.rescoring.plan import RescoringPlan


class Scores(OneWeight, ScoreKey):
    """[Your own scores](other-recognisers.md#your-own-scores) for the lists that `morphgrid nbest` wrote."""

    starting_weight = 0.0

    files: dict[str, UserPath] = Field(description="A file of JSON lines with your scores, for each set.")

    def costs(self, plan: "RescoringPlan", name: str, lists: folders.Lists, folder: str) -> folders.Costs:
        _, cell, subset = folder.split("/")
        task = ReadScores(
            lists=lists,
            file=Source(self.files[subset]),
            rescoring=name,
            command=f"morphgrid nbest --cell {cell} --set {subset}",
            fold=plan.fold,
            score_key=self.score,
            cost_key=self.cost,
        )
        return plan.add(f"{folder}/scores/{name}", task)

    def check_sets(self, name: str, sets: Sequence[str]) -> None:
        known(self.files, sets, "the sets", "rescoring", name, "files")
        if lacking := [subset for subset in sets if subset not in self.files]:
            why = "Its weight is tuned there" if lacking[0] == "dev" else "A cell is scored on every set"
            raise mistake(f"there is no file for {lacking[0]}. {why}.", "rescoring", name, "files")

    def check(self, language: str, has_audio: bool) -> Iterable[str]:
        for subset, path in self.files.items():
            given = GivenScores(path, ScoreKeys(self.score, self.cost))
            yield f"{subset}: {given.summary}. A run checks them against its lists"


class ReadScores(Task, folders.Costs):
    stage = 9
    needs_given_files = True

    lists: folders.Lists
    file: Source
    rescoring: str
    command: str
    """The command that writes these lists. It is shown if the user's file does not match them."""
    fold: str = ""
    score_key: str | None = None
    cost_key: str | None = None

    def run(self) -> None:
        lists = NBest.load(self.lists.nbest).lists
        wanted = {pooled_name(self.fold, name): [entry.words for entry in lists[name]] for name in lists}
        given = GivenScores(self.file.path, ScoreKeys(self.score_key, self.cost_key))
        write_json(self.costs, {"cost": given.costs(wanted, self.command)})
        self.record_time(self.lists)

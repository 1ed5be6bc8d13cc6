"""Rescoring by Whisper's decoder, which scores each hypothesis given the audio."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from pydantic import Field

from morphgrid.engine.task import MANY, Resources
from morphgrid.files import write_json
from morphgrid.languages import load_language
from morphgrid.pipeline import folders
from morphgrid.pipeline.rescoring.settings import OneWeight
from morphgrid.pipeline.whisper.encoding import UsesDecoder
from morphgrid.pipeline.whisper.plan import decoder_inputs
from morphgrid.pipeline.whisper.settings import WhisperModel
from morphgrid.rescoring.nbest import NBest
from morphgrid.settings.fields import Count
from morphgrid.whisper.model_folder import refuse_long
from morphgrid.whisper.windows import Windows

if TYPE_CHECKING:
    from morphgrid.pipeline.rescoring.plan import RescoringPlan


class Attention(WhisperModel, OneWeight):
    """The probability that Whisper's decoder gives to a hypothesis, given the audio."""

    needs_audio, starting_weight = True, 2.0

    history: Count = Field(
        2,
        description="To save time, hypotheses share the score of a word if they agree in this number of "
        "words before it.",
    )

    def costs(self, plan: "RescoringPlan", name: str, lists: folders.Lists, folder: str) -> folders.Costs:
        task = ScoreWithWhisper(
            **decoder_inputs(plan, self, folder.rpartition("/")[2], one_window=True),
            lists=lists,
            language=plan.study.language,
            history=self.history,
        )
        return plan.add(f"{folder}/scores/{name}", task)

    def check_lengths(self, seconds: Mapping[str, float], subset: str) -> None:
        refuse_long({name: round(length, 3) for name, length in seconds.items()}, subset)  # as in utt2dur


class ScoreWithWhisper(UsesDecoder, folders.Costs):
    stage, resources = 9, Resources(MANY, 3000, gpu=True)

    lists: folders.Lists
    language: str
    history: int

    def run(self) -> None:
        from morphgrid.neural.compute import in_order
        from morphgrid.whisper.scoring import Scorer

        scorer = Scorer(self.decoder(), load_language(self.language), self.history)
        lists, windows = NBest.load(self.lists.nbest).lists, Windows(self.encoded.path)

        def score(name: str) -> list[float]:
            (window,) = windows.of(name)
            return scorer.costs(window, [entry.words for entry in lists[name]])

        costs: list[float] = []
        for done, list_costs in enumerate(in_order(score, lists, self.allowed_cores), 1):
            costs += list_costs
            self.show_progress(done, len(lists))
        write_json(self.costs, {"decoder": costs})
        self.record_time(self.lists, self.encoded)

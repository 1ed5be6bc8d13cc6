"""Stage 8: Whisper's own N-best lists."""

from typing import TYPE_CHECKING

from pydantic import Field

from morphgrid.engine.task import Resources, Source, path_of
from morphgrid.languages import load_language
from morphgrid.pipeline import folders
from morphgrid.pipeline.outside.lists import write_lists
from morphgrid.pipeline.outside.settings import Outside
from morphgrid.pipeline.whisper.encoding import UsesDecoder
from morphgrid.pipeline.whisper.plan import decoder_inputs
from morphgrid.pipeline.whisper.settings import WhisperModel
from morphgrid.settings.fields import Count
from morphgrid.whisper.windows import Windows

if TYPE_CHECKING:
    from morphgrid.pipeline.data.plan import DataPlan

_BATCH = 24
"""The utterances that a core takes at a time. It is fixed, because the batch size affects rounding."""


class Whisper(WhisperModel, Outside):
    """A Whisper model, which morphgrid runs on every set."""

    beam: Count = Field(
        5,
        le=50,
        description="The beam size of Whisper's search, which is also the largest size of an N-best list.",
    )

    def nbest_lists(self, plan: "DataPlan", name: str, subset: str) -> folders.Lists:
        task = RunWhisper(
            **decoder_inputs(plan, self, subset, one_window=False),
            beam=self.beam,
            language=plan.study.language,
            replacements=plan.replacements(),
        )
        return plan.add(f"outside/{name}/{subset}", task)


class RunWhisper(UsesDecoder, folders.Lists):
    stage, resources = 8, Resources(4, 4000, gpu=True)

    beam: int
    language: str
    replacements: Source | None

    def run(self) -> None:
        from morphgrid.neural.compute import in_order
        from morphgrid.whisper.search import Scored, recognise

        decoder, windows = self.decoder(), Windows(self.encoded.path)
        names = windows.names

        def search(first: int) -> dict[str, list[Scored]]:
            batch = names[first : first + _BATCH]
            return dict(zip(batch, recognise(decoder, map(windows.of, batch), self.beam), strict=True))

        lists: dict[str, list[Scored]] = {}
        for found in in_order(search, range(0, len(names), _BATCH), self.allowed_cores):
            lists |= found
            self.show_progress(len(lists), len(names))
        write_lists(self, lists, load_language(self.language, path_of(self.replacements)))
        self.record_time(self.encoded)

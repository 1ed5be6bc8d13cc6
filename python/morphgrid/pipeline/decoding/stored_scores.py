"""Stage 8: the first pass of any model whose frame scores lie on disk."""

from morphgrid import kaldi
from morphgrid.engine.task import Folder
from morphgrid.pipeline.decoding.first_pass import SearchGraph


class SearchScores(SearchGraph):
    """Decode stored frame scores. `scores` has split/<n>/scores.ark, with a column per pdf of final.mdl."""

    scores: Folder

    def shards(self) -> str:
        return f"{self.scores.name}/split"

    def run(self) -> None:
        kaldi.step("decode", self.graph.path, self.model.path, self.scores.path, self.path, **self.options())
        self.record_time(self.scores)

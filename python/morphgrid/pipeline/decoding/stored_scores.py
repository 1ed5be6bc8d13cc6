"""Stage 8: the first pass of any model whose frame scores lie on disk."""

from morphgrid import kaldi
from morphgrid.engine.task import MANY, Folder, Resources
from morphgrid.pipeline import folders
from morphgrid.pipeline.decoding.first_pass import FirstPass


class SearchScores(FirstPass):
    """`scores` has split/<n>/scores.ark, with a column for each pdf of the model's final.mdl."""

    resources = Resources(cores=MANY)

    graph: folders.Graph
    model: folders.AcousticModel
    scores: Folder
    lm_weight: float
    beam: float
    lattice_beam: float
    max_active: int

    def shards(self) -> str:
        return f"{self.scores.name}/split"

    def run(self) -> None:
        kaldi.step("decode", self.graph.path, self.model.path, self.scores.path, self.path, **self.options())
        self.record_time(self.scores)

    def options(self) -> dict[str, float]:
        """Return the options of steps/decode.sh."""
        beams = {"beam": self.beam, "lattice_beam": self.lattice_beam, "max_active": self.max_active}
        return beams | {"acoustic_scale": 1 / self.lm_weight}

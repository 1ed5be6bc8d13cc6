"""Stages 7 and 8 of a CTC model: its graphs, its first pass, and its greedy output."""

from pathlib import Path
from typing import TYPE_CHECKING

from morphgrid.engine.task import Task
from morphgrid.files import read_json, write_json, write_table
from morphgrid.pipeline import folders
from morphgrid.pipeline.acoustic.ctc_posteriors import Posteriors, WritePosteriors
from morphgrid.pipeline.decoding.first_pass import Greedy, Recognise, Texts
from morphgrid.pipeline.decoding.graph import MakeGraph
from morphgrid.pipeline.decoding.stored_scores import SearchScores

if TYPE_CHECKING:
    from morphgrid.acoustics.alignment import Alignment


class MakeCtcGraph(MakeGraph):
    model: folders.AcousticModel

    def build(self, arpa: Path) -> None:
        from morphgrid.ctc.graph import make_graph

        make_graph(self.inventory.path, arpa, self.model.path, self.path)


class FromPosteriors(Recognise):
    """A task that recognises a set from its CTC posteriors, and can align texts to them."""

    aligns_phones = False

    model: folders.AcousticModel
    posteriors: Posteriors

    def align(self, texts: Texts) -> dict[str, "Alignment"]:
        from morphgrid.ctc.alignment import align_texts
        from morphgrid.ctc.labels import Labels
        from morphgrid.ctc.scores import stored_posteriors

        made, labels = Posteriors(texts.make(self.posteriors)), Labels.load(self.model.path)
        step = read_json(made.frame_seconds)
        return align_texts(texts.scratch, texts.words, stored_posteriors(made.path), labels, step)


class SpellGreedily(FromPosteriors, Greedy):
    """Write the words that the best label of each frame spells."""

    def run(self) -> None:
        from morphgrid.ctc.labels import Labels
        from morphgrid.ctc.scores import stored_posteriors

        labels, words, confidences = Labels.load(self.model.path), {}, {}
        for name, matrix in stored_posteriors(self.posteriors.path):
            words[name], confidences[name] = labels.greedy(matrix), labels.confidences(matrix)
        write_table(self.words, words)
        write_json(self.confidences, confidences)
        self.record_time(self.posteriors)


class PrepareScores(Task):
    """Turn a set's posteriors into frame scores for Kaldi's decoder, with the blank penalty applied."""

    stage = 8

    posteriors: Posteriors
    blank_penalty: float

    def run(self) -> None:
        from morphgrid.ctc.scores import write_scores

        write_scores(self.posteriors.path, self.path, self.blank_penalty)
        self.record_time(self.posteriors)


class DecodeCtc(FromPosteriors, SearchScores):
    cost = 5

    scores: PrepareScores

    def export(self, folder: Path, sample_rate: int) -> None:
        from morphgrid.acoustics.exporting import export_scored

        assert isinstance(self.posteriors, WritePosteriors)
        parts = {"model": self.model.path, "graph": self.graph.path, "encoder": self.posteriors.pretrained()}
        export_scored(folder, parts, sample_rate, "morphgrid.ctc.exported", self.options())
        write_json(folder / "blank_penalty", self.scores.blank_penalty)

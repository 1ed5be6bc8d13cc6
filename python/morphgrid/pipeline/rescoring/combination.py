"""Stage 9: combining the N-best lists of several cells."""

from collections.abc import Sequence

from morphgrid.files import read_json, write_table
from morphgrid.pipeline import folders
from morphgrid.pipeline.decoding.weights import Weigh, Weights, Words
from morphgrid.rescoring.combination import combine, posteriors
from morphgrid.rescoring.nbest import NBest
from morphgrid.scoring.tuning import Range


class Combine(Weigh):
    """Each system keeps the weights that dev gave it. Dev then chooses how sharp their posteriors are."""

    cost = 4

    systems: Sequence[folders.Lists]

    def run(self) -> None:
        members = [(NBest.load(system.nbest), read_json(system.weights)) for system in self.systems]

        def recognise(points: list[Weights]) -> list[dict[str, Words]]:
            return [combine([posteriors(*own, point["sharpness"]) for own in members]) for point in points]

        ranges = {"sharpness": Range([0.3, 0.45, 0.7, 1, 1.5, 2.2], 0.05, 10)}
        weights, tuning_time = self.settle_weights(recognise, ranges)
        write_table(self.words, recognise([weights])[0])
        self.record_time(*self.systems, without=tuning_time)

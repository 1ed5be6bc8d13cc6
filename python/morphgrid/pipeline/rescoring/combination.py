"""Stage 9: combining the hypotheses of several systems."""

from collections.abc import Sequence

from morphgrid.engine.task import Output
from morphgrid.files import read_json, read_table, write_json, write_table
from morphgrid.pipeline import folders
from morphgrid.pipeline.decoding.weights import Weigh, Weights, Words
from morphgrid.rescoring.combination import combine, posteriors
from morphgrid.rescoring.nbest import NBest
from morphgrid.rescoring.voting import WEIGHTS, Ballot, Election, ballot
from morphgrid.scoring.references import read_references
from morphgrid.scoring.tuning import Range


class Vote(Weigh, folders.Lists):
    """Combine systems word by word. Each votes with its N-best lists, or else with its best hypothesis.

    The task also writes N-best lists of paths through the confusion network. A path has a cost `<name>.vote`
    for each system.
    """

    cost = 4
    calibration = Output("calibration.json")
    """The sharpness of each system's posteriors. Only dev has it."""

    systems: Sequence[folders.Hypotheses]
    names: Sequence[str]
    size: int

    def run(self) -> None:
        names = [f"{name}.vote" for name in self.names]
        election = Election(dict(zip(names, map(_ballot, self.systems), strict=True)))
        started, tuned = self.cpu_seconds(), dict[str, float]()
        if self.data:
            right = election.right_words(read_references(self.data.path / "dev"))
            write_json(self.calibration, sharpness := election.calibrate(right))
            tuned = election.tune(costs := election.costs(sharpness), right)
        else:
            assert self.dev
            costs = election.costs(read_json(self.dev.path / self.calibration.name))

        def recognise(points: list[Weights]) -> list[dict[str, Words]]:
            return [election.words(costs, point) for point in points]

        weights, _ = self.settle_weights(recognise, dict.fromkeys(names, WEIGHTS), fit=lambda _: tuned)
        tuning_time = self.cpu_seconds() - started if self.data else 0.0
        write_table(self.words, election.words(costs, weights))
        election.lists(costs, weights, self.size).save(self.nbest)
        self.record_time(*self.systems, without=tuning_time)


def _ballot(system: folders.Hypotheses) -> Ballot:
    if (lists := folders.Lists(system.path)).nbest.exists():
        return ballot(NBest.load(lists.nbest), read_json(lists.weights))
    return {name: [(tuple(words), 0.0)] for name, words in read_table(system.words).items()}


class Combine(Weigh):
    """Pool N-best lists. Each system keeps the weights that dev gave it, and all share one sharpness."""

    cost = 4

    systems: Sequence[folders.Lists]

    def run(self) -> None:
        members = [(NBest.load(system.nbest), read_json(system.weights)) for system in self.systems]

        def recognise(points: list[Weights]) -> list[dict[str, Words]]:
            return [
                combine([posteriors(*member, point["sharpness"]) for member in members]) for point in points
            ]

        ranges = {"sharpness": Range([0.3, 0.45, 0.7, 1, 1.5, 2.2], 0.05, 10)}
        weights, tuning_time = self.settle_weights(recognise, ranges)
        write_table(self.words, recognise([weights])[0])
        self.record_time(*self.systems, without=tuning_time)

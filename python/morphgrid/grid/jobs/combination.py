"""Stage 9: combining the N-best lists of several cells."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from morphgrid.files import read_json, write_table
from morphgrid.grid.jobs.hypotheses import Weights, Words, settle_weights
from morphgrid.grid.jobs.timing import record_time
from morphgrid.rescoring import combination
from morphgrid.rescoring.nbest import NBest
from morphgrid.scoring.tuning import Range


def combine(out: Path, systems: Sequence[Path], tuning: Mapping[str, Path]) -> None:
    """Each system keeps the weights that dev gave it. Dev then chooses how sharp their posteriors are."""
    members = [(NBest.load(folder / "lists"), read_json(folder / "weights.json")) for folder in systems]

    def recognise(points: list[Weights]) -> list[dict[str, Words]]:
        return [
            combination.combine([combination.posteriors(*member, point["sharpness"]) for member in members])
            for point in points
        ]

    ranges = {"sharpness": Range([0.3, 0.45, 0.7, 1, 1.5, 2.2], 0.05, 10)}
    weights, tuning_time = settle_weights(out, tuning, recognise, ranges)
    write_table(out / "words.txt", recognise([weights])[0])
    record_time(out, *systems, without=tuning_time)

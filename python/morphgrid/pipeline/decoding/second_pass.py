"""Stage 9: the second pass, in which a full language model rescores the lattices."""

import gzip
from collections.abc import Mapping

from morphgrid.files import write_table
from morphgrid.ngram.model import Model
from morphgrid.pipeline import folders
from morphgrid.pipeline.decoding.weights import Weigh, Weights, Words, search_ranges
from morphgrid.rescoring import expand
from morphgrid.rescoring.lattice import Lattices, read_lattices
from morphgrid.rescoring.search import best_paths, words_of
from morphgrid.scoring.tuning import Range
from morphgrid.units.tokens import Tokens


def load_lattices(folder: folders.Lattices) -> Lattices:
    """Read the lattices that a first pass left."""
    if folder.arrays.exists():
        return Lattices.load(folder.arrays)
    shards = []
    for number in range(1, len(list(folder.path.glob("bare.*.gz"))) + 1):
        with gzip.open(folder.path / f"bare.{number}.gz") as stream:
            shards.append(read_lattices(stream))
    return Lattices.concatenate(shards)


class SecondPass(Weigh):
    """Rescore a set's lattices with the full LM, and write the best path of each utterance."""

    cost = 3

    inventory: folders.Inventory
    lattices: folders.Lattices
    lm: folders.Lm
    by_letters: bool
    lm_weight: float
    lattice_beam: float
    histories: int

    def run(self) -> None:
        tokens, lattices = Tokens(self.inventory.path), load_lattices(self.lattices)
        scorer = expand.NgramScorer(Model.load(self.lm.model), tokens.symbols)
        rescored = expand.rescore(lattices, scorer, self.lm_weight, self.lattice_beam, self.histories)
        del lattices  # Tuning needs the memory.
        rescored.save(self.rescored)

        def paths(points: list[Weights]) -> list[dict[str, tuple[int, ...]]]:
            pairs = [(point["lm_weight"], point["word_penalty"]) for point in points]
            return best_paths(rescored, tokens.spellings, pairs)

        def spelled(found: Mapping[str, tuple[int, ...]]) -> dict[str, Words]:
            return {name: words_of(path, tokens.spellings) for name, path in found.items()}

        def recognise(points: list[Weights]) -> list[dict[str, Words]]:
            return list(map(spelled, paths(points)))

        ranges = search_ranges(self.lm_weight)
        if not tokens.marks_words:  # Without boundary marks, there are no words to penalise.
            ranges["word_penalty"] = Range([0], 0, 0)
        weights, tuning_time = self.settle_weights(recognise, ranges, self.by_letters)
        (best,) = paths([weights])
        write_table(self.words, spelled(best))
        write_table(self.units, {name: tokens.units(path) for name, path in best.items()})
        self.record_time(self.lattices, without=tuning_time)

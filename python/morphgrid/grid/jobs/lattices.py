"""Stage 9: the second pass, in which a full language model rescores the lattices."""

import gzip
from collections.abc import Mapping
from pathlib import Path

from morphgrid.grid.jobs.hypotheses import Weights, Words, search_ranges, settle_weights, write_hypotheses
from morphgrid.grid.jobs.timing import record_time
from morphgrid.ngram.model import Model
from morphgrid.rescoring import expand
from morphgrid.rescoring.lattice import Lattices, read_lattices
from morphgrid.rescoring.search import best_paths, words_of
from morphgrid.scoring.tuning import Range
from morphgrid.units.tokens import Tokens


def first_pass(folder: Path) -> Lattices:
    if (folder / "lattices").exists():
        return Lattices.load(folder / "lattices")
    shards = []
    for number in range(1, len(list(folder.glob("bare.*.gz"))) + 1):
        with gzip.open(folder / f"bare.{number}.gz") as stream:
            shards.append(read_lattices(stream))
    return Lattices.concatenate(shards)


def rescore(
    out: Path,
    inventory: Path,
    lattices: Path,
    lm: Path,
    tuning: Mapping[str, Path],
    by_letters: bool,
    lm_weight: float,
    lattice_beam: float,
    histories: int,
) -> None:
    tokens = Tokens(inventory)
    scorer = expand.NgramScorer(Model.load(lm / "model"), tokens.symbols)
    rescored = expand.rescore(first_pass(lattices), scorer, lm_weight, lattice_beam, histories)
    rescored.save(out / "lattices")

    def paths(points: list[Weights]) -> list[dict[str, tuple[int, ...]]]:
        return best_paths(rescored, tokens.spellings, [(p["lm_weight"], p["word_penalty"]) for p in points])

    def spelt(found: Mapping[str, tuple[int, ...]]) -> dict[str, Words]:
        return {name: words_of(path, tokens.spellings) for name, path in found.items()}

    def recognise(points: list[Weights]) -> list[dict[str, Words]]:
        return list(map(spelt, paths(points)))

    # Units without marks show no words to charge for.
    ranges = search_ranges(lm_weight) | ({} if tokens.marks_words else {"word_penalty": Range([0], 0, 0)})
    weights, tuning_time = settle_weights(out, tuning, recognise, ranges, by_letters)
    (best,) = paths([weights])
    write_hypotheses(out, spelt(best), {name: tokens.units(path) for name, path in best.items()})
    record_time(out, lattices, without=tuning_time)

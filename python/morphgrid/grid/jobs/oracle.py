"""Stage 10: the fewest errors that any choice among a cell's hypotheses could make."""

import re
from pathlib import Path

from morphgrid.files import write_json
from morphgrid.grid.jobs.hypotheses import references
from morphgrid.grid.jobs.lattices import first_pass
from morphgrid.rescoring.nbest import NBest
from morphgrid.rescoring.oracle import oracle_errors
from morphgrid.scoring.align import edit_counts
from morphgrid.scoring.words import scored_words
from morphgrid.units.tokens import Tokens


def of_lattices(out: Path, inventory: Path, lattices: Path, data: Path, subset: str) -> None:
    folded = [
        re.sub(r"\S+", lambda letters: "".join(scored_words(letters[0])), s)
        for s in Tokens(inventory).spellings
    ]
    errors = oracle_errors(first_pass(lattices), folded, references(data, subset))
    write_json(out / "errors.json", errors)


def of_lists(out: Path, lists: Path, data: Path, subset: str) -> None:
    listed = NBest.load(lists / "lists").lists
    errors = {
        name: min(
            (edit_counts(said, scored_words(" ".join(entry.words))).errors for entry in listed.get(name, ())),
            default=len(said),
        )
        for name, said in references(data, subset).items()
    }
    write_json(out / "errors.json", errors)

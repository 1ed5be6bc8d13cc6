"""Stage 10: the fewest errors that any choice among a cell's hypotheses could make."""

import re

from morphgrid.engine.task import Source, Task, path_of
from morphgrid.files import write_json
from morphgrid.languages import load_language
from morphgrid.pipeline import folders
from morphgrid.pipeline.decoding.second_pass import load_lattices
from morphgrid.rescoring.nbest import NBest
from morphgrid.rescoring.oracle import oracle_errors
from morphgrid.scoring.align import edit_counts
from morphgrid.scoring.references import read_references
from morphgrid.scoring.words import scored_words
from morphgrid.units.tokens import Tokens


class FindOracle(Task, folders.Oracle):
    """Count each utterance's errors on the best path of its lattice, or in the best entry of its list."""

    stage = 10

    inventory: folders.Inventory | None = None
    """Only lattices need it."""
    choices: folders.Lattices | folders.Lists
    data: folders.Speech
    subset: str
    language: str | None = None
    """It is given for an outside recogniser's lists, whose digits are then read to fit the reference."""
    replacements: Source | None = None

    def run(self) -> None:
        references = read_references(self.data.path / self.subset)
        if isinstance(self.choices, folders.Lattices):
            assert self.inventory
            folded, lattices = Tokens(self.inventory.path).spellings, load_lattices(self.choices)
            for token in lattices.used_tokens:
                folded[token] = re.sub(r"\S+", lambda word: "".join(scored_words(word[0])), folded[token])
            write_json(self.errors, oracle_errors(lattices, folded, references))
            return
        lists, errors = NBest.load(self.choices.nbest).lists, {}
        reader = None
        if self.language:
            from morphgrid.pipeline.outside.lists import WrittenTexts

            reader = WrittenTexts(self.choices, load_language(self.language, path_of(self.replacements)))
        for name, words in references.items():
            listed = [scored_words(" ".join(entry.words)) for entry in lists.get(name, ())]
            listed = [reader.reconciled(name, own, words) for own in listed] if reader else listed
            errors[name] = min((edit_counts(words, own).errors for own in listed), default=len(words))
        write_json(self.errors, errors)

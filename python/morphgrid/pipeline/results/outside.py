"""An outside recogniser's words, in the form in which they are scored.

They are stored, so that a copy of the experiment can be scored without the user's file.
"""

import shutil

from morphgrid.engine.task import Source, Task, path_of
from morphgrid.files import read_table, write_table
from morphgrid.languages import load_language
from morphgrid.pipeline import folders
from morphgrid.pipeline.outside.given import ReadGiven


class ReadOutside(ReadGiven, folders.Hypotheses):
    """Read a set's hypotheses from a user's file."""

    column: str | None = None
    reconcile: bool = True
    """Whether to read digits to fit the reference. A member of a combination must not see the reference."""

    def run(self) -> None:
        from morphgrid.corpora.outside import read_outside

        words = read_outside(
            self.file.path, self.column, self.rules, self.speech, self.subset, reconcile=self.reconcile
        )
        write_table(self.words, words)


class Reconcile(Task, folders.Hypotheses):
    """Read the digits and abbreviations in the hypotheses chosen from outside lists to fit the references."""

    stage = 10

    chosen: folders.Hypotheses
    lists: folders.Lists
    language: str
    data: folders.Speech
    subset: str
    replacements: Source | None = None

    def run(self) -> None:
        from morphgrid.pipeline.outside.lists import WrittenTexts
        from morphgrid.scoring.references import read_references

        texts = WrittenTexts(self.lists, load_language(self.language, path_of(self.replacements)))
        references, chosen = read_references(self.data.path / self.subset), read_table(self.chosen.words)
        write_table(
            self.words, {name: texts.reconciled(name, chosen[name], references[name]) for name in chosen}
        )
        if self.chosen.tuning.exists():
            shutil.copy(self.chosen.tuning, self.tuning)
        if self.chosen.path != self.lists.path:
            shutil.copy(self.chosen.weights, self.weights)
        self.timings = self.chosen.timings

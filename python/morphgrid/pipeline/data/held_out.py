"""Stage 1 for a study of text alone: the sentences of dev and test, stored like transcripts."""

from collections.abc import Mapping, Sequence

from morphgrid.corpora.held_out import Sets, describe_sets, draw_sets, read_sets
from morphgrid.engine.task import Task
from morphgrid.files import write_table
from morphgrid.languages import load_language
from morphgrid.pipeline import folders


class HoldOut(Task, folders.Speech):
    stage = 1

    language: str

    def write(self, sets: Sets) -> None:
        for subset, sentences in sets.items():
            write_table(self.path / subset / "text", sentences)
        write_table(self.path / "train/text.spelled", {})
        self.notes += describe_sets(sets)


class DrawHeldOut(HoldOut):
    sources: Sequence[folders.Normalized]
    sizes: Mapping[str, int | None]
    seed: int

    def run(self) -> None:
        files = [source.sentences for source in self.sources]
        self.write(draw_sets(files, self.sizes, load_language(self.language), self.seed))


class ReadHeldOut(HoldOut):
    texts: Mapping[str, folders.Normalized]

    def run(self) -> None:
        files = {subset: text.sentences for subset, text in self.texts.items()}
        self.write(read_sets(files, load_language(self.language)))

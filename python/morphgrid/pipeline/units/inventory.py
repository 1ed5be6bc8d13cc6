"""Stages 5 and 6: unit inventories, and text written in their tokens."""

from collections.abc import Iterable, Sequence

from morphgrid.engine.task import Task
from morphgrid.files import read_json, read_table, write_json, write_table
from morphgrid.lexicons.pronouncer import Pronouncer
from morphgrid.pipeline import folders
from morphgrid.units.inventory import Inventory, build_inventory
from morphgrid.units.phone_set import PhoneSet
from morphgrid.units.settings import Marking
from morphgrid.units.tokens import Tokens


class BuildInventory(Task, folders.Inventory):
    stage, cost = 5, 2

    phones: folders.Phones
    pieces: folders.Pieces
    marks: str
    pronounced: bool
    rare_pronunciations: float

    def run(self) -> None:
        marking = Marking(self.marks, self.pronounced, self.rare_pronunciations)
        build_inventory(self.path, self.pieces.path, marking, PhoneSet(Pronouncer(self.phones.path).phones))


class Segment(Task):
    """A task that writes words as an inventory's tokens."""

    cost = 2

    phones: folders.Phones
    inventory: folders.Inventory

    def segment(self, words: Iterable[str]) -> dict[str, list[str]]:
        from morphgrid.pipeline.units.settings import Unit

        unit = Unit.restored(read_json(self.inventory.path / "segmenter/settings.json"))
        return Inventory(self.inventory.path).segment(words, Pronouncer(self.phones.path), unit)


class SegmentReferences(Segment, folders.Segmentation):
    """Cut the words of dev and test, for scoring only: the inventory is made before, and without, them."""

    stage = 5

    data: folders.Speech
    sets: Sequence[str]

    def run(self) -> None:
        texts = (read_table(self.data.path / name / "text").values() for name in self.sets)
        write_table(self.tokens, self.segment({word for text in texts for line in text for word in line}))


class CountNgrams(Segment, folders.Counts):
    stage = 6

    text: folders.Text
    order: int

    def run(self) -> None:
        from morphgrid.ngram.corpus import Corpus
        from morphgrid.ngram.counts import count

        words, separator = Corpus.load(self.text.corpus), Inventory(self.inventory.path).separator
        corpus = words.respell(list(self.segment(words.vocabulary).values()), separator)
        corpus.save(self.corpus)
        vocabulary = Tokens(self.inventory.path).vocabulary
        count(corpus, self.order, vocabulary).save(self.counts)
        summary = {"tokens": len(corpus.tokens), "vocabulary": vocabulary, "opening": separator}
        write_json(self.summary, summary)

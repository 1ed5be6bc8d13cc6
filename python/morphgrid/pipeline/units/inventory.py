"""Stages 5 and 6: unit inventories, and text written in their tokens."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from morphgrid.engine.task import Task
from morphgrid.files import read_json, read_table, write_json, write_table
from morphgrid.lexicons.pronouncer import Pronouncer
from morphgrid.pipeline import folders
from morphgrid.units.inventory import Inventory, build_inventory
from morphgrid.units.phone_set import PhoneSet
from morphgrid.units.segmenter import Method
from morphgrid.units.settings import Marking
from morphgrid.units.tokens import Tokens


class BuildInventory(Task, folders.Inventory):
    """Add boundary marks to a vocabulary's pieces, and write them as a Kaldi lang directory."""

    stage, cost = 5, 2

    phones: folders.Phones
    pieces: folders.Pieces
    marks: str
    pronounced: bool
    rare_pronunciations: float
    decodes: bool = True
    """Whether it will be used for decoding, and so needs a lexicon FST."""

    def megabytes_for_inputs(self) -> float:
        """Estimate the memory. The factor was measured on whole words, with an FST path per line."""
        return 17 * (self.pieces.path / "sounds.tsv").stat().st_size / 2**20

    def run(self) -> None:
        marking = Marking(self.marks, self.pronounced, self.rare_pronunciations)
        phones = PhoneSet(Pronouncer(self.phones.path).phones) if self.decodes else None
        build_inventory(self.path, self.pieces.path, marking, phones)


class Segment(Task):
    """A task that writes words as an inventory's tokens."""

    cost = 2

    phones: folders.Phones
    inventory: folders.Inventory

    def segment(self, words: Iterable[str]) -> dict[str, list[str]]:
        return Inventory(self.inventory.path).segment(words, Pronouncer(self.phones.path), self._unit())

    def _unit(self) -> Method:
        from morphgrid.pipeline.units.settings import Unit

        return Unit.restored(read_json(self.inventory.path / "segmenter/settings.json"))


class SegmentReferences(Segment, folders.Segmentation):
    """Cut the words of dev and test into tokens. They have no effect on the inventory."""

    stage = 5

    data: folders.Speech
    sets: Sequence[str]

    def run(self) -> None:
        texts = (read_table(self.data.path / name / "text").values() for name in self.sets)
        write_table(self.tokens, self.segment({word for text in texts for line in text for word in line}))


class CountNgrams(Segment, folders.Counts):
    """Write a text in an inventory's tokens and count its n-grams, without holding either in memory."""

    stage = 6

    text: folders.Text
    order: int

    def run(self) -> None:
        from morphgrid.ngram.corpus import Corpus
        from morphgrid.ngram.counts import count
        from morphgrid.ngram.stored import blocks, save_blocks

        inventory, vocabulary = Inventory(self.inventory.path), Tokens(self.inventory.path).vocabulary
        separator = inventory.separator
        # On a cluster, each job writes its own copy of the text, and only the last job keeps it. NFS cannot
        # delete a file that is still mapped, so the other copies must be outside the jobs' results.
        with TemporaryDirectory(dir=self.job or self.path, ignore_cleanup_errors=True) as scratch:
            words, spelled = Corpus.load(self.text.corpus), Path(scratch, "corpus")
            spellings = inventory.spell_out(words.vocabulary, Pronouncer(self.phones.path), self._unit())
            table = Corpus.from_sentences(chain(map(str.split, spellings), [separator]))
            save_blocks(
                spelled, table.vocabulary, (block.spelled_by(table) for block in blocks(words, 1 << 17))
            )
            del words, table
            corpus = Corpus.load(spelled)
            count(corpus, self.order, vocabulary, self.counts, run_shards=partial(self.run_shards, per_job=4))
            spelled.rename(self.corpus)
        write_json(
            self.summary, {"tokens": len(corpus.tokens), "vocabulary": vocabulary, "opening": separator}
        )

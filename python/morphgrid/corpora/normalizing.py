"""Reading a source of text as normalised sentences, with an account of what was left out.

One process reads the files, since paragraphs and broken words span lines. The paragraphs are normalised in
shards, which may run anywhere. So each shard carries its own counts and errors, and the last one also carries
the notes about the whole source.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from morphgrid.corpora.formats import Channel, read_documents
from morphgrid.corpora.text_formats.reading import Reading
from morphgrid.errors import UserError
from morphgrid.languages.base import Language
from morphgrid.languages.garbled import Signs, read_paragraph

SHARD = 1 << 20
"""The size of a shard, in characters."""
SHARDS_PER_JOB = 64
"""A cluster job gets about 10 M words, which is enough work to be worth queueing for."""


@dataclass
class Stretch:
    """The part of a document that lies in one shard."""

    name: str
    path: Path
    paragraphs: list[str] = field(default_factory=list)
    is_last: bool = False
    error: str = ""
    """Why the document cannot be read any further."""
    sentences: int = 0
    signs: Signs = field(default_factory=Signs)


class Shard(NamedTuple):
    stretches: list[Stretch]
    passed_over: Reading | None = None


class Normalized(NamedTuple):
    shard: Shard
    """The shard, whose stretches now hold their sentence counts and no longer their paragraphs."""
    sentences: bytes
    damaged: bytes
    left_out: Counter[str]


class Normalizer:
    """Normalises one source of text, in three steps.

    Call `normalize` on each of the `shards`, and pass the results to `write`, which also fills the
    attributes.
    """

    def __init__(self, language: Language) -> None:
        self._language = language
        self.reading = Reading()
        self.documents: list[tuple[str, int]] = []
        """Each document's name and number of sentences."""
        self.left_out = Counter[str]()

    def shards(
        self, root: Path, format: str, files: Sequence[str], exclude: Sequence[str], channel: Channel
    ) -> Iterator[Shard]:
        """Yield the paragraphs of a file or folder, a shard at a time."""
        reading, stretches, size = Reading(self._language), list[Stretch](), 0
        for document in read_documents(
            format, root, files, exclude, self._language.encodings, channel, reading
        ):
            stretches.append(Stretch(document.name, document.path))
            try:
                for paragraph in document.paragraphs:
                    if size >= SHARD:
                        yield Shard(stretches)
                        stretches, size = [Stretch(document.name, document.path)], 0
                    stretches[-1].paragraphs.append(paragraph)
                    size += len(paragraph) + 1
            except UserError as error:
                stretches[-1].error = str(error)
            stretches[-1].is_last = True
        yield Shard(stretches, Reading(unread=reading.unread, notes=reading.notes))

    def normalize(self, shard: Shard) -> Normalized:
        """Normalise a shard's paragraphs."""
        language, lines, damaged, left_out = self._language, list[str](), [], Counter[str]()
        for stretch in shard.stretches:
            for text in stretch.paragraphs:
                _, found, lost = read_paragraph(text, stretch.signs.judge(text, language), language)
                stretch.sentences += len(found)
                lines += map(" ".join, found)
                if lost:
                    left_out.update(lost)
                    damaged.append(f"{stretch.name}\t{counted(lost)}\t{' '.join(text.split())}")
            stretch.paragraphs = []
        return Normalized(
            shard, "\n".join([*lines, ""]).encode(), "\n".join([*damaged, ""]).encode(), left_out
        )

    def write(self, results: Iterable[Normalized], root: Path, sentences: Path, damaged: Path) -> None:
        """Write the sentences, and each paragraph that lost something with its document and the causes.

        If any files are faulty, one UserError at the end names them all.
        """
        errors, signs, count = [], Signs(), 0
        with sentences.open("wb") as sentences_file, damaged.open("wb") as damaged_file:
            for result in results:
                sentences_file.write(result.sentences)
                damaged_file.write(result.damaged)
                self.left_out.update(result.left_out)
                self.reading = result.shard.passed_over or self.reading
                for stretch in result.shard.stretches:
                    signs.add(stretch.signs)
                    count += stretch.sentences
                    if stretch.is_last:
                        errors.append(stretch.error or signs.fault(stretch.path))
                        self.documents.append((stretch.name, count))
                        signs, count = Signs(), 0
        if any(errors):
            raise UserError("\n".join(filter(None, errors)))
        if not any(count for _, count in self.documents):
            raise UserError(
                f"{root} holds no sentence in the language '{self._language.code}'. "
                "Check the language and the text's format."
            )
        if unread := len(self.reading.unread):
            self.left_out["files that are not read as text (unread.txt; `files` names others)"] = unread

    def notes(self) -> list[str]:
        """Return remarks for the user."""
        return self.reading.notes + ([f"left out: {counted(self.left_out)}"] if self.left_out else [])


def counted(causes: Counter[str]) -> str:
    """Return the causes with their counts as one line, commonest first."""
    return ", ".join(f"{cause} {count:,}" for cause, count in causes.most_common())

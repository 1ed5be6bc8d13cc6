"""Reading a source of text as normalised sentences, with an account of what was left out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from morphgrid.corpora.formats import Channel, read_documents
from morphgrid.corpora.text_formats.reading import Reading
from morphgrid.errors import UserError
from morphgrid.languages.base import Language
from morphgrid.languages.garbled import read_paragraphs


class Normalizer:
    """The attributes are complete once `sentences` has been read to its end."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self.reading = Reading(language)
        self.documents: list[tuple[str, int]] = []
        """Each one's name, and its number of sentences."""
        self.left_out = Counter[str]()
        self.damaged: list[str] = []
        """For each paragraph that lost something: its document, the causes, and its text."""

    def sentences(
        self, root: Path, format: str, files: Sequence[str], exclude: Sequence[str], channel: Channel
    ) -> Iterator[str]:
        """Yield the sentences of a file or folder. The error at the end names every file with a fault."""
        language, errors = self._language, []
        documents = read_documents(format, root, files, exclude, language.encodings, channel, self.reading)
        for document in documents:
            count = 0
            try:
                for paragraph, found, lost in read_paragraphs(document.paragraphs, language, document.path):
                    count += len(found)
                    yield from map(" ".join, found)
                    if lost:
                        self.left_out.update(lost)
                        text = " ".join(paragraph.split())
                        self.damaged.append(f"{document.name}\t{counted(lost)}\t{text}")
            except UserError as error:
                errors.append(str(error))
            self.documents.append((document.name, count))
        if errors:
            raise UserError("\n".join(errors))
        if not any(count for _, count in self.documents):
            raise UserError(f"{root} holds no sentence in the language '{language.code}'.")
        if unread := len(self.reading.unread):
            self.left_out["files that are not read as text (unread.txt; `files` names others)"] = unread

    def notes(self) -> list[str]:
        """Return remarks for the user."""
        return self.reading.notes + ([f"left out: {counted(self.left_out)}"] if self.left_out else [])


def counted(causes: Counter[str]) -> str:
    """List things with their counts, the commonest first."""
    return ", ".join(f"{cause} {count:,}" for cause, count in causes.most_common())

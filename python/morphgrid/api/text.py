"""Running text, normalised as a run normalises the text of a language model."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from morphgrid.api.inputs import PYTHON, Column, File, Texts, as_path, read_argument
from morphgrid.corpora.formats import Channel, read_documents
from morphgrid.corpora.records import Document
from morphgrid.corpora.text_formats.reading import Reading
from morphgrid.languages import load_language
from morphgrid.languages.base import Language
from morphgrid.languages.garbled import read_paragraphs


def normalize(text: Texts, language: str, *, replacements: File | None = None) -> list[str]:
    """Return the sentences of a text as a language model sees them, each as one string of words.

    `text` is a string, several strings in a list, a dict or a pandas Series, or the path of a file, folder
    or archive in any format that a recipe reads. `language` is a code such as "ru", and `replacements` a
    file of written<TAB>said lines. What cannot be read aloud is left out, and counted in a warning.
    """
    remarks: list[str] = []
    sentences = list(iter_sentences(text, language, replacements, remarks))
    for remark in remarks:
        PYTHON.remark(remark)
    return sentences


def iter_sentences(text: Texts, code: str, replacements: File | None, remarks: list[str]) -> Iterator[str]:
    """Yield what `normalize` returns, without holding it in memory. At the end, add to `remarks`."""
    language = load_language(code, as_path(replacements) if replacements else None)
    for _, sentences in read_text(read_argument("text", text), language, remarks):
        yield from (" ".join(map(language.plain, sentence)) for sentence in sentences)


def read_text(
    text: Path | Column,
    language: Language,
    remarks: list[str],
    format: str = "plain",
    channel: Channel = "all",
    *,
    by_line: bool = False,
) -> Iterator[tuple[str, list[list[str]]]]:
    """Yield each paragraph's name and sentences of spellings. Then add what was left out to `remarks`."""
    left_out, reading = Counter[str](), Reading(language, by_line)
    documents: Iterable[Document]
    if isinstance(text, Path):
        documents = read_documents(format, text, [], [], language.encodings, channel, reading)
    else:
        documents = [Document("text", Path("text"), _paragraphs(text.texts, language))]
    for document in documents:
        for number, paragraph in enumerate(read_paragraphs(document.paragraphs, language, document.path)):
            left_out.update(paragraph.left_out)
            yield f"{document.name}#{number}", paragraph.sentences
    remarks += reading.notes
    remarks += (f"not read: {name}: {kind}" for name, kind in reading.unread.items())
    remarks += (f"left out: {cause}: {count}" for cause, count in left_out.most_common())


def _paragraphs(texts: Iterable[str], language: Language) -> Iterator[str]:
    """Yield the paragraphs of the strings. As in a file of plain prose, hard-wrapped lines are joined."""
    from morphgrid.corpora.text_formats.hyphens import mend
    from morphgrid.corpora.text_formats.wrapping import unwrap

    unwrapped = (unwrap(re.split("\r\n?|\n", text), language.knows) for text in texts)
    return mend(chain.from_iterable(unwrapped), language.knows)

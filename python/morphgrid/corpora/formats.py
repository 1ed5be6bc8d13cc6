"""Reading text corpora and tagged corpora. Each format is the module of that name in text_formats."""

from collections import Counter
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Literal, get_args

from morphgrid.corpora.records import Document, TaggedSentence
from morphgrid.corpora.speech_formats.registry import SpeechFormat as SpeechFormat
from morphgrid.corpora.speech_formats.registry import read_speech as read_speech
from morphgrid.corpora.text_formats.finding import corpus_files as corpus_files
from morphgrid.corpora.text_formats.noise import Noise
from morphgrid.corpora.text_formats.reading import Reading
from morphgrid.errors import UserError
from morphgrid.languages.base import Language

TextFormat = Literal["plain", "fortunes", "tei", "conllu", "nkjp", "kwjp"]
TaggedFormat = Literal["conllu", "nkjp"]
Channel = Literal["all", "speech", "text"]


def read_documents(
    format: str,
    root: Path,
    files: Sequence[str],
    exclude: Sequence[str],
    encodings: Sequence[str],
    channel: Channel = "all",
    reading: Reading | None = None,
) -> Iterator[Document]:
    """Read the file `root`, or the files below it that match a pattern of `files` and none of `exclude`.

    An archive is read as a folder. Its files are removed afterwards, so read each document before the next.
    `reading` gives the language, and records the files that were skipped.
    """
    from morphgrid.corpora.text_formats.documents import Source

    if channel != "all" and format not in get_args(TaggedFormat):
        raise UserError(
            f"{root}: the format {format} does not tell speech from text. Remove the `channel` setting."
        )
    return Source(format, encodings, channel, reading or Reading()).read(root, files, exclude)


def read_tagged(
    format: str,
    root: Path,
    files: Sequence[str],
    exclude: Sequence[str],
    language: Language,
    *,
    channel: Channel = "all",
    noise: Noise | None = None,
    workers: int = 1,
    left_out: Counter[str],
) -> Iterator[TaggedSentence]:
    """Yield the tagged sentences of the files that `read_documents` would read, normalised like hypotheses.

    `noise` (by default `Noise()`) and `workers` apply only to NKJP.
    """
    from morphgrid.corpora.text_formats.tagged import as_hypothesis

    if format not in get_args(TaggedFormat):
        raise UserError(f"{root}: the format {format} has no tags. Give a corpus in CoNLL-U or NKJP TEI.")
    reader, found = import_module(f"{__package__}.text_formats.{format}"), False
    paths = corpus_files(format, root, files, exclude)
    for paragraph, tokens in reader.tagged(paths, channel, noise or Noise(), workers, left_out):
        if (sentence := as_hypothesis(paragraph, tokens, language, left_out)).segments:
            found = True
            yield sentence
    if not found:
        raise UserError(f"{root} holds no tagged sentence in the channel '{channel}'.")

"""The corpus formats. Each name is a module of speech_formats or text_formats."""

from collections import Counter
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Literal, get_args
from unicodedata import normalize

from morphgrid.corpora.records import Document, Settings, SpeechCorpus, TaggedSentence
from morphgrid.corpora.text_formats.noise import Noise
from morphgrid.errors import UserError
from morphgrid.languages.base import Language

SpeechFormat = Literal[
    "table",
    "folder",
    "sidecar",
    "kaldi",
    "globalphone",
    "commonvoice",
    "mls",
    "mailabs",
    "manifest",
    "festvox",
]
TextFormat = Literal["plain", "fortunes", "tei", "conllu", "nkjp", "kwjp"]
TaggedFormat = Literal["conllu", "nkjp"]
Channel = Literal["all", "speech", "text"]


def read_speech(format: str, root: Path, encodings: Sequence[str], settings: Settings) -> SpeechCorpus:
    from morphgrid.corpora.speech_formats.places import CorpusFolder

    folder = CorpusFolder(root, settings.get("folder"))
    encodings = [settings["encoding"]] if settings.get("encoding") else encodings
    corpus: SpeechCorpus = import_module(f"{__package__}.speech_formats.{format}").read(
        folder, encodings, settings
    )
    if not corpus.utterances:
        first = "".join(f" {item.origin}: {item.cause}." for item in corpus.left_out[:1])
        raise UserError(f"{folder.top} holds no utterance in the format '{format}'.{first}")
    return corpus


def read_documents(
    format: str,
    root: Path,
    files: Sequence[str],
    exclude: Sequence[str],
    encodings: Sequence[str],
    channel: Channel = "all",
) -> Iterator[Document]:
    """The file `root`, or the files below it that match a pattern of `files` and none of `exclude`."""
    reader = import_module(f"{__package__}.text_formats.{format}")
    if channel != "all" and format not in get_args(TaggedFormat):
        raise UserError(f"{root}: the format {format} does not tell speech from text. Leave the channel out.")
    options = () if channel == "all" else (channel,)
    for name, path in corpus_files(format, root, files, exclude).items():
        yield Document(name, reader.paragraphs(path, encodings, *options))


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
    """The sentences of the files that `read_documents` would read, in the form that hypotheses have.

    `noise` (by default `Noise()`) and `workers` bear on NKJP only.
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


def corpus_files(format: str, root: Path, files: Sequence[str], exclude: Sequence[str]) -> dict[str, Path]:
    """The files by their names below `root`, in a fixed order."""
    if root.is_file():
        return {root.name: root}
    patterns = files or [import_module(f"{__package__}.text_formats.{format}").FILES]
    paths = sorted(_matching(root, patterns) - _matching(root, exclude))
    return {path.relative_to(root).as_posix(): path for path in paths}


def _matching(root: Path, patterns: Sequence[str]) -> set[Path]:
    paths: set[Path] = set()
    for pattern in patterns:
        # Names that come from macOS hold й and ё decomposed, and ._ files beside the real ones.
        found = {path for form in ("NFC", "NFD") for path in root.glob(normalize(form, pattern))}
        found = {path for path in found if path.is_file() and not path.name.startswith(".")}
        if not found:
            raise UserError(f"No file in {root.resolve()} matches {pattern}")
        paths |= found
    return paths

"""The corpus formats. Each name is a module of this package."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Literal
from unicodedata import normalize

from morphgrid.corpora.records import Document, SpeechCorpus
from morphgrid.errors import UserError

SpeechFormat = Literal["festvox", "kaldi"]
TextFormat = Literal["plain", "fortunes", "tei"]


def read_speech(format: str, root: Path, encodings: Sequence[str]) -> SpeechCorpus:
    corpus: SpeechCorpus = import_module(f"{__package__}.{format}").read(root, encodings)
    return corpus


def read_documents(
    format: str, root: Path, files: Sequence[str], exclude: Sequence[str], encodings: Sequence[str]
) -> Iterator[Document]:
    """The file `root`, or the files below it that match a pattern of `files` and none of `exclude`."""
    reader = import_module(f"{__package__}.{format}")
    if root.is_file():
        yield Document(root.name, reader.paragraphs(root, encodings))
        return
    for path in sorted(_matching(root, files or [reader.FILES]) - _matching(root, exclude)):
        yield Document(path.relative_to(root).as_posix(), reader.paragraphs(path, encodings))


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

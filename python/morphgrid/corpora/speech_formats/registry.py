"""The layouts of speech corpora. Each name is a module of this package."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Literal

from morphgrid.corpora.records import Settings, SpeechCorpus
from morphgrid.errors import UserError

SpeechFormat = Literal[
    "table",
    "folder",
    "sidecar",
    "timed",
    "stm",
    "prompts",
    "kaldi",
    "globalphone",
    "commonvoice",
    "mls",
    "mailabs",
    "manifest",
    "festvox",
    "librispeech",
    "fleurs",
    "lhotse",
]


def read_speech(format: str, root: Path, encodings: Sequence[str], settings: Settings) -> SpeechCorpus:
    """Read the corpus in `root`, by calling `read(folder, settings)` in the module of its format."""
    from morphgrid.corpora.speech_formats.places import CorpusFolder

    encodings = [settings["encoding"]] if settings.get("encoding") else encodings
    folder = CorpusFolder(root, settings.get("folder"), encodings)
    corpus: SpeechCorpus = import_module(f"{__package__}.{format}").read(folder, settings)
    if not corpus.utterances:
        first = "".join(f" {item.origin}: {item.cause}." for item in corpus.left_out[:1])
        raise UserError(f"{folder.top} holds no utterance in the format '{format}'.{first}")
    return corpus

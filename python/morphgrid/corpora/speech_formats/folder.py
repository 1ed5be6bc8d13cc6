"""A folder of recordings, each beside its transcript in a .lab or .txt file."""

from collections.abc import Sequence

from morphgrid.corpora.records import Settings, SpeechCorpus
from morphgrid.corpora.speech_formats.places import CorpusFolder
from morphgrid.corpora.speech_formats.sidecar import read_pairs


def read(folder: CorpusFolder, encodings: Sequence[str], settings: Settings) -> SpeechCorpus:
    extensions = [settings["extension"]] if settings.get("extension") else ["lab", "txt"]
    return read_pairs(folder, encodings, extensions, lambda text: {"text": " ".join(text.split())})

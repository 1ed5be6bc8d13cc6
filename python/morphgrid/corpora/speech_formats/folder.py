"""A folder of recordings, each beside its transcript in a .lab or .txt file."""

from dataclasses import replace

from morphgrid.corpora.records import Settings, SpeechCorpus, Utterance
from morphgrid.corpora.speech_formats import timed
from morphgrid.corpora.speech_formats.places import CorpusFolder, stem
from morphgrid.corpora.speech_formats.recognition import prose, timed_kind
from morphgrid.corpora.speech_formats.sidecar import read_pairs
from morphgrid.errors import UserError


def read(folder: CorpusFolder, settings: Settings) -> SpeechCorpus:
    extensions = [settings["extension"]] if settings.get("extension") else ["lab", "txt"]
    if timed.is_timed(folder, extensions):
        return timed.read(folder, settings)
    corpus = read_pairs(folder, extensions, _fields)
    corpus.utterances = list(map(_without_own_id, corpus.utterances))
    return corpus


def _without_own_id(utterance: Utterance) -> Utterance:
    """Remove the id from a transcript that is a line of Kaldi's `text`, such as "u12 мама" in u12.txt."""
    first, _, rest = utterance.text.partition(" ")
    name = stem(first.removesuffix(":"))
    is_id = rest and name == stem(utterance.id) and not name.isalpha() and not name.isdigit()
    return replace(utterance, text=rest) if is_id else utterance


def _fields(content: str) -> dict[str, str]:
    if kind := timed_kind(content):
        raise UserError(f"its transcript is {kind}, unlike the others: use the format `timed`")
    return {"text": prose(content)}

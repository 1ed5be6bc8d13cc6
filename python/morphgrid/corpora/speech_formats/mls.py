"""Multilingual LibriSpeech: <set>/transcripts.txt, and recordings below <set>/audio/."""

import re

from morphgrid.corpora.records import Settings, SpeechCorpus, Utterance
from morphgrid.corpora.speech_formats.places import CorpusFolder, set_name
from morphgrid.errors import UserError

_LINE = re.compile(r"\s*(([^\s_]+)_\S+)\s*([^\t]*?)\s*")


def read(folder: CorpusFolder, settings: Settings) -> SpeechCorpus:
    paths = folder.matching("transcripts.txt")
    if len({path.parents[1] for path in paths}) > 1:
        raise UserError(f"{folder.top} holds several languages or copies. Name one in the corpus's `folder`.")
    corpus = SpeechCorpus()
    for path in paths:
        subset = None if path.parent == folder.top else set_name(path.parent.name)
        for origin, line in folder.lines(path):
            if found := _LINE.fullmatch(line):
                key, speaker, text = found.groups()
                utterance = Utterance(key, text, origin, speaker, subset)
                corpus.utterances.append(folder.with_audio(utterance, key, path.parent))
            else:
                corpus.leave_out(origin, "its line is not speaker_book_number, a tab and text")
    return corpus

"""Multilingual LibriSpeech: <set>/transcripts.txt, and recordings below <set>/audio/."""

import re
from collections.abc import Sequence

from morphgrid.corpora.records import LeftOut, Settings, SpeechCorpus, Utterance
from morphgrid.corpora.speech_formats.places import CorpusFolder, set_name
from morphgrid.errors import UserError
from morphgrid.files import read_lines

_LINE = re.compile(r"\s*(([^\s_]+)_\S+)\s*([^\t]*?)\s*")


def read(folder: CorpusFolder, encodings: Sequence[str], settings: Settings) -> SpeechCorpus:
    paths = folder.matching("transcripts.txt")
    if len({path.parents[1] for path in paths}) > 1:
        raise UserError(f"{folder.top} holds several languages or copies. Name one in the corpus's `folder`.")
    corpus = SpeechCorpus()
    for path in paths:
        subset = None if path.parent == folder.top else set_name(path.parent.name)
        for number, line in enumerate(read_lines(path, encodings), 1):
            origin = folder.origin(path, number)
            if found := _LINE.fullmatch(line):
                key, speaker, text = found.groups()
                utterance = Utterance(key, text, origin, speaker, subset)
                corpus.utterances.append(folder.with_audio(utterance, key, path.parent))
            elif line.strip():
                corpus.left_out.append(
                    LeftOut("", origin, "its line is not speaker_book_number, a tab and text")
                )
    return corpus

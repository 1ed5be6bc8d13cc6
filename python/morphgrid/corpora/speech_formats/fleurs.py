"""FLEURS: train.tsv, dev.tsv and test.tsv without headings, and recordings in audio/<set>/.

The columns are the sentence's number, the file, the text as written, the text in lower case, its
characters, the number of samples and the speaker's sex. Speakers are not named.
"""

import re

from morphgrid.corpora.records import Settings, SpeechCorpus, Utterance
from morphgrid.corpora.speech_formats.places import CorpusFolder, set_tables, stem
from morphgrid.errors import UserError

LINE = re.compile(r"\d+\t([^\t]+\.\w+)\t([^\t]*)\t[^\t]*\t[^\t]*\t\d+\t[A-Za-z]*\s*")


def read(folder: CorpusFolder, settings: Settings) -> SpeechCorpus:
    corpus, paths = SpeechCorpus(), set_tables(folder)
    if len({path.parent for path in paths}) != 1:
        raise UserError(f"{folder.top} should hold one language's train.tsv. Name the language in `folder`.")
    for path in paths:
        audio, subset = path.parent / "audio" / path.stem, path.stem.lower() if len(paths) > 1 else None
        if (archive := audio.with_suffix(".tar.gz")).is_file() and not audio.is_dir():
            raise UserError(f"The recordings are still packed. Unpack {archive} in the folder that holds it.")
        base = audio if audio.is_dir() else path.parent
        for origin, line in folder.lines(path):
            if row := LINE.fullmatch(line):
                utterance = Utterance(stem(row[1]), row[2], origin, subset=subset)
                corpus.utterances.append(folder.with_audio(utterance, row[1], base))
            else:
                corpus.leave_out(origin, "its line does not have the seven columns of FLEURS")
    return corpus

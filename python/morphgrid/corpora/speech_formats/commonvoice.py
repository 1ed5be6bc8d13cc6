"""Common Voice: train.tsv, dev.tsv and test.tsv, or else validated.tsv, beside clips/."""

from morphgrid.corpora.records import Settings, SpeechCorpus
from morphgrid.corpora.speech_formats.columns import read_tables
from morphgrid.corpora.speech_formats.headings import COLUMNS, describe_columns, without_namesakes
from morphgrid.corpora.speech_formats.places import CorpusFolder, set_tables
from morphgrid.corpora.speech_formats.table import add_rows
from morphgrid.errors import UserError


def read(folder: CorpusFolder, settings: Settings) -> SpeechCorpus:
    paths = set_tables(folder) or folder.matching("validated.tsv")
    if len({path.parent for path in paths}) != 1:
        raise UserError(
            f"{folder.top} should hold one language's train.tsv or validated.tsv. "
            "Name that language's folder in the corpus's `folder`."
        )
    corpus = SpeechCorpus()
    for path in paths:
        (table,) = read_tables(path, folder.encodings, COLUMNS, ["audio", "text"])
        subset = None if path.stem.lower() == "validated" else path.stem.lower()
        add_rows(corpus, folder, path, table, [path.parent / "clips"], subset)
    corpus.notes.append(describe_columns(without_namesakes(table)))
    return corpus

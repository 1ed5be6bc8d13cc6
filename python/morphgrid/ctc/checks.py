"""Checking a user's CTC model or posteriors against the speech, before anything is trained."""

from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from morphgrid.corpora.speech.prepared import Transcripts
from morphgrid.ctc.given import frame_seconds, given_columns, read_given
from morphgrid.ctc.label_files import read_labels
from morphgrid.ctc.labels import Columns, Labels
from morphgrid.ctc.model_folder import model_columns
from morphgrid.errors import UserError
from morphgrid.languages.base import Language
from morphgrid.scoring.align import character_error_counts

MOST_LETTER_ERRORS = 0.7
"""The highest CER accepted. Posteriors of the wrong sentence, or with permuted labels, exceed it."""


class Naming(NamedTuple):
    """A recipe's settings for a model's labels."""

    language: Language
    labels: Path | Sequence[str] | None = None
    blank: int | str | None = None
    boundary: str | None = None

    def names(self) -> list[str]:
        if isinstance(self.labels, Path):
            return read_labels(self.labels, self.language.encodings)
        return list(self.labels or ())


def check_model(folder: Path, naming: Naming, speech: Transcripts) -> tuple[Columns, list[str]]:
    """Check that a Hugging Face CTC model can spell the transcripts. Return its columns and any notes."""
    columns = model_columns(folder, naming.language, naming.names() or None, naming.blank, naming.boundary)
    return columns, check_coverage(columns.labels, speech)


def check_posteriors(
    paths: Mapping[str, Path], naming: Naming, speech: Transcripts, seconds: Mapping[str, float]
) -> tuple[Columns, list[str]]:
    """Check that a user's posteriors belong to each set's utterances. Return their columns and any notes."""
    columns = given_columns(paths["dev"], naming.names(), naming.language, naming.blank, naming.boundary)
    notes = check_coverage(columns.labels, speech)
    for subset in filter(speech.sets.get, paths):
        frames, greedy = {}, {}
        for name, matrix in read_given(paths, columns, speech, subset):
            frames[name], greedy[name] = len(matrix), columns.labels.greedy(matrix)
        frame_seconds(frames, seconds)
        check_spelling(greedy, speech.sets[subset])
    return columns, notes


def check_coverage(labels: Labels, speech: Transcripts) -> list[str]:
    """Refuse labels that cannot spell the transcripts, and return a note if they miss only a few words."""
    transcripts = chain.from_iterable(subset.values() for subset in speech.sets.values())
    return labels.check_coverage(chain.from_iterable(transcripts), "the transcripts")


def check_spelling(greedy: Mapping[str, Sequence[str]], transcripts: Mapping[str, Sequence[str]]) -> None:
    """Refuse posteriors whose greedy output has next to nothing in common with the transcripts."""
    references = {name: ["".join(words)] for name, words in transcripts.items()}
    errors = character_error_counts(references, {name: ["".join(greedy[name])] for name in references})
    if sum(errors.values()) > MOST_LETTER_ERRORS * sum(len(letters) for (letters,) in references.values()):
        name = max(transcripts, key=lambda name: min(len(transcripts[name]), 6))
        raise UserError(
            f"The posteriors do not spell what was said. For {name}, they give "
            f"'{' '.join(greedy[name])[:60]}' for '{' '.join(transcripts[name])[:60]}'. Check that the "
            "labels are in the order of the columns, and that each utterance has its own posteriors."
        )

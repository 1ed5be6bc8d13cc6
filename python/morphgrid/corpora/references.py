"""Reading the transcripts of dev and test for an experiment without audio."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from morphgrid.corpora.leaks import parts
from morphgrid.corpora.speech.prepared import Transcripts
from morphgrid.corpora.transcript_columns import REFERENCES, Wanted
from morphgrid.corpora.transcripts import read_speakers, read_transcripts
from morphgrid.errors import UserError
from morphgrid.languages.base import Language


class ReferenceSet(NamedTuple):
    """The references of one set. Spaces in its ids are replaced by underscores."""

    words: dict[str, list[str]]
    given: dict[str, str]
    """Each utterance's id as the file has it."""
    speakers: dict[str, str]
    """Each utterance's speaker. It is empty if no speakers are given."""
    sentences: list[list[str]]
    """The sentences within its utterances, which are also kept out of the LM text."""
    unscored: dict[str, str]
    """The utterances that are not scored, each with the reason."""

    @property
    def summary(self) -> str:
        sizes = f"{len(self.words):,} utterances, {sum(map(len, self.words.values())):,} words"
        return sizes + f"; {len(self.unscored):,} more have marks that may stand for words" * bool(
            self.unscored
        )


def read_set(path: Path, column: str | None, speakers: Path | None, language: Language) -> ReferenceSet:
    """Read the references of one set, and their speakers from a file like Kaldi's utt2spk."""
    read = read_transcripts(path, language, Wanted(REFERENCES, column, "`references.column` in the recipe"))
    if any(len(segments) > 1 for segments in read.recordings.values()):
        raise UserError(
            f"{path}: its segments have no ids, so hypotheses cannot be matched to them. Give each an id."
        )
    if not any(utterance.words for utterance in read.utterances.values()):
        raise UserError(f"{path} holds no words to score.")
    given: dict[str, str] = {}
    for name in read.utterances:
        if (first := given.setdefault(_unspaced(name), name)) != name:
            raise UserError(
                f"{path}: the ids '{first}' and '{name}' differ only in their spaces. Rename one."
            )
    named = read_speakers(speakers, read, language) if speakers else read.speakers or {}
    return ReferenceSet(
        {name: read.utterances[old].words for name, old in given.items()},
        given,
        {name: _unspaced(named[old]) for name, old in given.items() if named},
        [words for utterance in read.utterances.values() for words in parts(utterance.text, language)],
        {name: f"{mark.text} may stand for words" for name, mark in read.unscored.items()},
    )


def as_transcripts(sets: Mapping[str, ReferenceSet]) -> Transcripts:
    """Return the sets as `Transcripts`, as if they had been prepared from a speech corpus."""
    return Transcripts(
        {name: subset.words for name, subset in sets.items()},
        [words for subset in sets.values() for words in subset.sentences],
        {name: (old, "") for subset in sets.values() for name, old in subset.given.items() if name != old},
        [name for subset in sets.values() for name in subset.unscored],
    )


def _unspaced(name: str) -> str:
    return "_".join(name.split())

"""The transcripts of dev and test where there is no audio, in any form that can be scored."""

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
    """One set, under ids without spaces."""

    words: dict[str, list[str]]
    given: dict[str, str]
    """Each utterance's id as the file has it."""
    speakers: dict[str, str]
    """Empty if none are named."""
    sentences: list[list[str]]
    """Those within its utterances."""
    unscored: dict[str, str]
    """The cause for which each other utterance is left out."""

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
        raise UserError(f"{path}: its segments have no ids, which hypotheses could go by. Give each an id.")
    if not any(own.words for own in read.utterances.values()):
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
        [words for own in read.utterances.values() for words in parts(own.text, language)],
        {name: f"{mark.text} may stand for words" for name, mark in read.unscored.items()},
    )


def as_transcripts(sets: Mapping[str, ReferenceSet]) -> Transcripts:
    """Return what preparing these sets would give."""
    return Transcripts(
        {name: own.words for name, own in sets.items()},
        [words for own in sets.values() for words in own.sentences],
        {name: (old, "") for own in sets.values() for name, old in own.given.items() if name != old},
        [name for own in sets.values() for name in own.unscored],
    )


def _unspaced(name: str) -> str:
    return "_".join(name.split())

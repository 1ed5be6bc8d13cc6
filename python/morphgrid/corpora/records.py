"""What the readers give."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


@dataclass(frozen=True)
class Utterance:
    id: str
    text: str
    """As the corpus writes it."""
    origin: str
    """file:line, for messages."""
    speaker: str | None = None
    subset: str | None = None
    """train, dev or test, where the corpus has a split of its own."""
    audio: Path | None = None
    features: tuple[Path, int] | None = None
    """A Kaldi archive and an offset in it, for a corpus without audio."""


class LeftOut(NamedTuple):
    id: str
    origin: str
    cause: str


@dataclass
class SpeechCorpus:
    utterances: list[Utterance] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    spellings: set[str] = field(default_factory=set)
    """Stress-marked words from the corpus's own dictionary. It was made with the test prompts in view,
    so it may inform training transcripts only."""


class Token(NamedTuple):
    """A segment as a tagged corpus writes it, with its tags under their CoNLL-U names."""

    form: str
    upos: str
    xpos: str
    features: str
    origin: str


class TaggedSentence(NamedTuple):
    segments: list[str]
    """Lower-case and plain, without punctuation, as hypotheses are."""
    tags: list[str]
    """The full tag of each segment."""
    paragraph: str


class Document(NamedTuple):
    name: str
    paragraphs: Iterator[str]

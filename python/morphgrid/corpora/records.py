"""The records that the readers of corpora return."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

Settings = Mapping[str, Any]
"""A speech corpus's recipe keys: its format, its split and the format's own. Any of them may be absent."""


class Recording(NamedTuple):
    """Where an utterance's audio is, and which part of it is meant."""

    path: Path
    """The file, or the folder in which `command` runs."""
    command: str | None = None
    """A shell command that prints the recording."""
    span: tuple[float, float | None] | None = None
    """The utterance's start and end in seconds, if it is a part of the recording."""
    channel: int | None = None
    offset: int | None = None
    """Where the recording starts, if `path` is a Kaldi archive."""
    cell: tuple[str, int] | None = None
    """Its column and row, if `path` is a Parquet table."""
    leeway: float = 0
    """If the file is within this many seconds of the span's length, it was cut already and is used whole."""

    @property
    def whole(self) -> "Recording":
        """The recording with all its channels, from start to end."""
        return Recording(self.path, self.command, offset=self.offset, cell=self.cell)


@dataclass(frozen=True)
class Utterance:
    """An utterance as its corpus gives it, before it is normalised, named and put in a set."""

    id: str
    text: str
    """The transcript as the corpus writes it."""
    origin: str
    """Where it is listed, as file:line, for messages."""
    speaker: str | None = None
    subset: str | None = None
    """Its set, where the corpus has a split of its own."""
    audio: Recording | None = None
    features: tuple[Path, str] | None = None
    """For a corpus without audio, a Kaldi archive and a place in it: `17`, or `17[0:99]` with a range."""
    phones: str = ""
    fault: str | None = None
    """Why it cannot be used, if so. It is still put in a set, so that the loss is counted for that set."""
    recording: str = ""
    """The corpus's name for the long recording that it is a part of, where that is not the file's name."""
    stands_for: int = 0
    """If it is a whole recording whose segments are not known, about how many utterances that holds."""

    @property
    def cut_from(self) -> Recording | None:
        """The recording of which it is a segment."""
        return self.audio.whole if self.audio and self.audio.span else None


class LeftOut(NamedTuple):
    id: str
    origin: str
    cause: str


@dataclass
class SpeechCorpus:
    utterances: list[Utterance] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    """Lines too damaged to be put in any set."""
    speakers: dict[str, dict[str, str]] = field(default_factory=dict)
    """What the corpus says of each speaker, such as sex and age."""
    notes: list[str] = field(default_factory=list)
    spellings: set[str] = field(default_factory=set)
    """Stress-marked words from the corpus's own dictionary. It was made with the test prompts in view,
    so it may inform training transcripts only."""

    def leave_out(self, origin: str, cause: str, key: str = "") -> None:
        """Record a line that is too damaged to be an utterance, under its id `key` if it has one."""
        self.left_out.append(LeftOut(key, origin, cause))


class Token(NamedTuple):
    """A segment as a tagged corpus writes it, with its tags under their CoNLL-U names."""

    form: str
    upos: str
    xpos: str
    features: str
    origin: str


class TaggedSentence(NamedTuple):
    segments: list[str]
    """Normalised like hypotheses: in lower case, without stress marks or punctuation."""
    tags: list[str]
    """The full tag of each segment."""
    paragraph: str


class Document(NamedTuple):
    name: str
    path: Path
    paragraphs: Iterator[str]

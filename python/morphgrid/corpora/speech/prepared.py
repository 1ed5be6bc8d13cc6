"""Reading prepared speech.

Where `data` is a mapping, it gives each fold's folder. An experiment without folds has the one fold "".
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from morphgrid.files import own_lines, read_table


class Transcripts(NamedTuple):
    """What is known of the utterances of a speech corpus, apart from their sound."""

    sets: Mapping[str, Mapping[str, list[str]]]
    """The words of each utterance of each set."""
    sentences: Sequence[list[str]] = ()
    """The sentences within the utterances of dev and test."""
    given: Mapping[str, tuple[str, str]] = {}
    """For each utterance that was renamed, the id and speaker that its corpus gave it."""
    unused: Sequence[str] = ()
    """The ids of the utterances that are in no set."""
    simulated: bool = False

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Read them from a folder of data directories."""
        sentences = (line for path in sorted(folder.glob("*/sentences")) for line in own_lines(path))
        renamed = listed(folder / "renamed.tsv")
        return cls(
            {path.parent.name: read_table(path) for path in sorted(folder.glob("*/text"))},
            list(map(str.split, sentences)),
            {row["utterance"]: (row["given_id"], row["given_speaker"]) for row in renamed},
            [row["utterance"] for file in ("left_out.tsv", "unused.tsv") for row in listed(folder / file)],
            any(folder.glob("*/letters")),
        )

    @property
    def held_out(self) -> dict[str, Mapping[str, list[str]]]:
        """Dev and the test sets."""
        return {name: utterances for name, utterances in self.sets.items() if name != "train"}


def training_spellings(folder: Path) -> list[list[str]]:
    """Return the training words with any stress that the corpus gives, in its transcripts or dictionary."""
    return [*read_table(folder / "train/text.spelled").values(), list(own_lines(folder / "train/spellings"))]


def durations(data: Path) -> dict[str, float]:
    """Return the length in seconds of each utterance of a data directory."""
    return {name: float(seconds) for name, (seconds,) in read_table(data / "utt2dur").items()}


def pooled_name(fold: str, name: str) -> str:
    """Return the name of a fold's utterance among those of all folds: <fold>/<name>, or just the name."""
    return f"{fold}/{name}" if fold else name


def fold_of(name: str) -> str:
    """Return the fold in a name that `pooled_name` gave, or "" if it has none."""
    return name.rpartition("/")[0]


def pooled_field(data: Mapping[str, Path], subset: str, file: str) -> dict[str, str]:
    """Read a Kaldi table of one field over the folds. It is empty if the set has no such file."""
    pooled: dict[str, str] = {}
    for fold, folder in data.items():
        if (path := folder / subset / file).exists():
            pooled |= {pooled_name(fold, name): " ".join(fields) for name, fields in read_table(path).items()}
    return pooled


def listed(path: Path) -> list[dict[str, str]]:
    """Return the rows of a table beside the data directories, such as left_out.tsv. It may be missing."""
    header, *rows = [line.split("\t") for line in own_lines(path)] if path.exists() else [[]]
    return [dict(zip(header, row, strict=False)) for row in rows]


def speakers_of(data: Mapping[str, Path], subset: str) -> dict[str, str] | None:
    """Return each utterance's speaker, or None if the corpus names no speakers."""
    speakers, unnamed = pooled_field(data, subset, "utt2spk"), set()
    for fold, folder in data.items():
        rows = listed(folder / "renamed.tsv")
        unnamed |= {pooled_name(fold, row["utterance"]) for row in rows if not row["given_speaker"]}
    unnamed |= {name for name, speaker in speakers.items() if name.rpartition("/")[2] == speaker}
    return None if unnamed >= speakers.keys() else speakers

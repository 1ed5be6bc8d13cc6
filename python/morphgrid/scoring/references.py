"""The reference transcripts of a Kaldi data directory."""

from pathlib import Path

from morphgrid.files import read_table
from morphgrid.scoring.words import scored_words


def read_references(data: Path) -> dict[str, list[str]]:
    """Return each utterance's words in the form in which they are scored."""
    return {name: scored_words(" ".join(words)) for name, words in read_table(data / "text").items()}

"""Stage 2: every word form that the language lists, made once for all the units that use it."""

from pathlib import Path

from morphgrid.files import own_lines, write_lines
from morphgrid.languages import load_language
from morphgrid.lexicons.aligned import write_aligned
from morphgrid.lexicons.pronouncer import Pronouncer


def words(out: Path, language: str) -> list[str]:
    forms = sorted(set(load_language(language).word_forms()))
    write_lines(out / "words.txt", forms)
    return [f"{len(forms):,} word forms"]


def pronounce(out: Path, phones: Path, words: Path) -> None:
    write_aligned(out / "lexicon.tsv", Pronouncer(phones).pronounce(own_lines(words / "words.txt")))

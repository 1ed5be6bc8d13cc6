"""Guessing the format and language of a corpus, for commands that are given only its path."""

from itertools import islice
from pathlib import Path

from morphgrid.corpora.formats import read_documents
from morphgrid.errors import UserError
from morphgrid.languages import LANGUAGES, load_language
from morphgrid.languages.base import Language

# A folder has the first of these formats that any of its files has, since a treebank also has a LICENSE.txt.
_PATTERNS = {
    "nkjp": "ann_morphosyntax.xml*",
    "conllu": "*.conllu*",
    "tei": "*.xml*",
    "kwjp": "*.json",
    "plain": "*",
}


def guess_format(path: Path) -> str:
    if not path.exists():
        raise UserError(f"{path}: there is no such file or folder.")
    found = (f for f, p in _PATTERNS.items() if (any(path.rglob(p)) if path.is_dir() else path.match(p)))
    return next(found, "plain")


def guess_language(format: str, path: Path) -> Language:
    """Return the language whose alphabet covers most of the first paragraphs."""
    paragraphs = (p for document in read_documents(format, path, [], [], ()) for p in document.paragraphs)
    text = "".join(islice(paragraphs, 100)).lower()
    return max(map(load_language, LANGUAGES), key=lambda language: sum(map(text.count, language.alphabet)))

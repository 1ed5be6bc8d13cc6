"""Choosing the column of a table, or field of a JSON record, that holds the text."""

import re
from collections.abc import Mapping, Sequence

from morphgrid.corpora.text_formats.reading import NotProseError, Reading
from morphgrid.errors import UserError
from morphgrid.languages.word_lists import word_set

TEXT_NAMES = word_set(
    "text texts sentence sentences content body paragraph paragraphs raw_content transcript transcription "
    "текст предложение tekst zdanie treść"
)
_WORD = re.compile(r"[^\W\d_]+\S*")
_ENDED = re.compile(r"[^\W\d_][.!?…][\"'»”)]*\s*$")


def choose(columns: Mapping[str, Sequence[str]], named: bool, origin: object, reading: Reading) -> str:
    """Choose the one column of text by each column's first values, and note the others as unused.

    `named` says whether the file names its columns. If not, the keys of `columns` are their numbers.
    """
    with_words = [name for name, values in columns.items() if _words(values)]
    known = [name for name in with_words if name.strip().lower() in TEXT_NAMES]
    found = [name for name in known if name.strip().lower() == "text"] or known
    if not found and not (named and reading.named_only):
        found = [name for name in with_words if _is_prose(columns[name], 5)]
    if not found and not named:  # short phrases, after ids and labels
        last = list(columns)[-1]
        phrases = [name for name in with_words if _is_prose(columns[name], 1.5)] or with_words
        found = phrases if last in phrases else []
    if len(found) > 1 and reading.language:  # a text beside its translation
        native_letters = [letter for letter in reading.language.alphabet if not letter.isascii()]
        found = [name for name in found if _share(native_letters, columns[name]) > 0.02] or found
    if not found:
        kind = f"a table without a column of sentences (it has {_listed(list(columns))})"
        raise NotProseError(origin, kind, "If one of them holds the text, name that column `text`")
    if len(found) > 1:
        raise UserError(
            f"{origin}: the columns {_listed(found)} all hold text. "
            "Keep only one of them, or name the right one `text`."
        )
    if unused := [name for name in columns if name != found[0]]:
        reading.note(f"the text is in the column {found[0]}; unused: {_listed(unused)}")
    return found[0]


def is_heading(line: str) -> bool:
    """Return whether a line above the first row is blank, a comment, or the names of columns."""
    names = line.lower().split()
    return not names or line.startswith("#") or (len(names) == 2 and names[1] in TEXT_NAMES)


def _words(values: Sequence[str]) -> int:
    return sum(len(_WORD.findall(value[:500])) for value in values)


def _is_prose(values: Sequence[str], least_words: float) -> bool:
    """Return whether the values look like sentences. Names and titles are short, and have no full stop."""
    filled = [value for value in values if value.strip()]
    ended = sum(bool(_ENDED.search(value[-20:])) for value in filled)
    return ended * 2 >= len(filled) or _words(filled) >= least_words * len(filled)


def _share(letters: Sequence[str], values: Sequence[str]) -> float:
    text = "".join(values).lower()
    return sum(map(text.count, letters)) / len(text)


def _listed(names: Sequence[str]) -> str:
    return ", ".join(name[:30] or '""' for name in names[:20]) + ", ..." * (len(names) > 20)

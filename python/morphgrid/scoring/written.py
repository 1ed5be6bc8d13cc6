"""Turning text, as any recogniser or person writes it, into the words that are scored.

Only punctuation is removed. Whatever the language's rules cannot read aloud stays as it is written.
"""

import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain, groupby, product
from typing import NamedTuple

from morphgrid.errors import UserError
from morphgrid.languages.base import Language
from morphgrid.languages.cleaning import decode
from morphgrid.scoring.words import scored_words

CONTEXT = 2  # The words on either side that can make a token readable: 5 км, XIX век
# Transcribers' marks have been removed by now. A language would take what is in other brackets for a note.
_BRACKETS = re.compile(r"[\[\]{}]")
_QUOTED = re.compile(r"(?<!\S)'.*'(?!\S)")
_SPOKEN_SIGNS = "%‰&#@§"
_NO_LETTER = re.compile(r"[^\w ]|_")


class Written(NamedTuple):
    words: list[str]
    """The words in the form in which they are scored."""
    text: str = ""
    """The text from which they were read. It is empty if the text was in scored form already."""


def read_aloud(texts: Sequence[str], language: Language | None) -> list[Written]:
    """Return the words of each text. If all are in scored form already, they are not normalised again."""
    texts = [language.replaced(text) for text in texts] if language else texts
    if all(text.replace(" ", "").isalpha() or not text for text in texts):
        # Most sets have only letters and spaces. Checking their distinct words is then far quicker.
        split = [list(map(sys.intern, text.split())) for text in texts]
        distinct = list(set(chain.from_iterable(split)))
        if scored_words(joined := " ".join(distinct)) == distinct and decode(joined, Counter()) == joined:
            return list(map(Written, split))
    if all(map(_is_scored, texts)):
        return [Written(_rescored(text, language)) for text in texts]
    entities = Counter[str]()
    cleaned = (_BRACKETS.sub(" ", decode(text, entities)) for text in texts)
    return [Written(_spoken(text, language) if language else bare_words(text), text) for text in cleaned]


def _is_scored(text: str) -> bool:
    letters = all(unicodedata.category(sign)[0] in "LM" or sign in " '" for sign in set(text))
    return letters and not _QUOTED.search(text) and scored_words(text) == decode(text, Counter()).split()


def _rescored(text: str, language: Language | None) -> list[str]:
    """Return the words of a text that is in scored form already.

    Letters are still composed (и and a breve become й), and a language may drop apostrophes: kennedy'ego.
    """
    words = scored_words(text)
    if language is None or "'" not in text:
        return words
    return [part for word in words for part in (_spoken(word, language) if "'" in word else [word])]


@cache
def _unpunctuated(sign: str) -> str:
    kind = unicodedata.category(sign)
    silent = kind[0] == "P" or kind in ("Sk", "Cc") or sign in "<>|~"
    return " " if silent and sign not in f"'{_SPOKEN_SIGNS}" else sign


def bare_words(text: str) -> list[str]:
    """Return the words as written, without punctuation. An apostrophe inside a word is a letter: п'ять."""
    words = scored_words(_NO_LETTER.sub(lambda sign: _unpunctuated(sign[0]), text))
    return list(filter(None, (word.strip("'") for word in words))) if "'" in text else words


def _read(text: str, language: Language) -> list[str] | None:
    try:
        return scored_words(language.plain(" ".join(language.transcript(text))))
    except UserError:
        return None


def _spoken(text: str, language: Language) -> list[str]:
    if (words := _read(text, language)) is not None:
        return words
    tokens = text.split()

    def readable(at: int) -> bool:
        spans = product(range(CONTEXT + 1), repeat=2)
        around = (" ".join(tokens[max(0, at - before) : at + after + 1]) for before, after in spans)
        return any(_read(stretch, language) is not None for stretch in around)

    # The stretches between the unreadable tokens are read whole, since a number agrees with its neighbours.
    words = []
    for _, places in groupby(range(len(tokens)), readable):
        words += _piecemeal([tokens[at] for at in places], language)
    return words


def _piecemeal(tokens: Sequence[str], language: Language) -> list[str]:
    """Read the tokens aloud together if possible, and otherwise each half by itself."""
    if (words := _read(" ".join(tokens), language)) is not None:
        return words
    if len(tokens) == 1:
        return [word for part in bare_words(tokens[0]) for word in _read(part, language) or [part]]
    middle = len(tokens) // 2
    return _piecemeal(tokens[:middle], language) + _piecemeal(tokens[middle:], language)

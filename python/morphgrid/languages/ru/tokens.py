"""Russian text as words, numbers and marks."""

import re
from functools import lru_cache
from typing import NamedTuple

from morphgrid.languages.base import STRESS
from morphgrid.languages.ru.orthography import spelling

PUNCTUATION = r""".,;:!?…()\[\]{}«»„“”‘‚‹›"'`*_—–―‒−•\-"""
# A full stop ends a sentence. Other marks do unless a small letter follows: «Кто там?» — спросил он.
SENTENCE_END = rf"[.!?…](?<![.!?…].)(?:(?<=\.)(?![.…])|[.!?…]*+(?![\s{PUNCTUATION}]{{0,9}}[а-яё]))"
DASHES = frozenset(("-", "--", "–", "—", "‒", "−"))

_LETTER = r"(?:[а-яёА-ЯЁ]++|[^\W\d_¹²³¼-¾⁰-⅞]|[\u0300-\u036f]|\+(?=[аеёиоуыэюяАЕЁИОУЫЭЮЯ]))"
_TOKEN = re.compile(
    rf"""(\s*+)(?:
        (?P<word>{_LETTER}++(?:'{_LETTER}++)*+)
      | (?P<number>[0-9]{{1,3}}(?:\ [0-9]{{3}})+(?![0-9])(?:,[0-9]+)? | [0-9]+(?:[.,:/][0-9]+)* | [¼½¾⅓⅔])
      | (?P<end>{SENTENCE_END})
      | (?P<mark>--|\.[.…]+|[{PUNCTUATION}])
      | (?P<symbol>\S))""",
    re.VERBOSE,
)
_KINDS = {number - 1: kind for kind, number in _TOKEN.groupindex.items()}


class Token(NamedTuple):
    text: str = ""
    kind: str = ""
    """word, foreign, number, end, mark or symbol; empty beyond the text's edges."""
    glued: bool = False
    """No space precedes it."""
    spelling: str = ""
    key: str = ""
    """The key for looking it up in tables: a word's plain form, or the text of any other token."""


class Tokens(dict[int, Token]):
    """Tokens by position. Any position may be asked for, so rules need no bounds checks."""

    def __missing__(self, position: int) -> Token:
        return Token()

    def hyphen_at(self, position: int) -> bool:
        """Return whether a hyphen stands there with no space on either side."""
        return self[position].text == "-" and self[position].glued and self[position + 1].glued


class Reading(NamedTuple):
    """The words that a rule reads some tokens as."""

    words: list[str]
    end: int
    """The position after the last token read."""
    may_end_sentence: bool = True
    """False where an abbreviation's dot cannot also be a full stop: ул. Ленина."""
    sure: bool = True
    """False if this is only the likeliest of several readings. No language model is then trained on it."""

    def doubted(self, in_doubt: bool) -> "Reading":
        """Return the reading, marked as not sure if it is `in_doubt`."""
        return self._replace(sure=False) if in_doubt else self


Numbers = tuple[list[list[str]], Reading]
"""The words of each number of a range, and the reading of what follows the last."""


def doubted(numbers: Numbers, in_doubt: bool) -> Numbers:
    """Return the numbers, with their reading marked as not sure if it is `in_doubt`."""
    return numbers[0], numbers[1].doubted(in_doubt)


def tokenize(text: str) -> Tokens:
    # The space keeps the first token from being glued.
    return Tokens(enumerate(map(_token, _TOKEN.findall(f" {text.rstrip()}"))))


@lru_cache(maxsize=100_000)
def _token(groups: tuple[str, ...]) -> Token:
    text, glued = "".join(groups[1:]), not groups[0]
    if (kind := _KINDS[groups.index(text, 1)]) != "word":
        return Token(text, kind, glued, "", text)
    if word := spelling(text):
        return Token(text, kind, glued, word, word.replace(STRESS, "").replace("ё", "е"))
    return Token(text, "foreign", glued, "", text)

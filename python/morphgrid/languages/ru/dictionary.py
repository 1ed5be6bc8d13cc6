"""The OpenCorpora dictionary, as pymorphy3 ships it."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

import pymorphy3


@cache
def analyser() -> Any:
    """Return the shared `pymorphy3.MorphAnalyzer`."""
    return pymorphy3.MorphAnalyzer(lang="ru")


@lru_cache(maxsize=50_000)
def analyses(word: str) -> list[Any]:
    """Return a lower-case word's analyses, likeliest first; none if the dictionary lacks it."""
    return list(analyser().parse(word)) if analyser().word_is_known(word) else []


def word_forms() -> Iterator[str]:
    """Yield every spelling in the dictionary once, with ё, and with hyphenated words split."""
    is_russian = re.compile("[а-яё-]+").fullmatch
    words = analyser().dictionary.words
    parts: set[str] = set()
    previous = ""
    # The analyses of one spelling are listed together.
    for word in words.iterkeys():
        if word != previous and is_russian(word):
            if "-" in word:
                parts.update(word.split("-"))
            else:
                yield word
        previous = word
    yield from sorted(part for part in parts if part and part not in words)

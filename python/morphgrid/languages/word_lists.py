"""Tables of words, written as strings with spaces between the words."""

from typing import TypeVar

_T = TypeVar("_T")


def word_set(words: str) -> frozenset[str]:
    """Return the set of the words in a string."""
    return frozenset(words.split())


def by_word(*rows: tuple[_T, str]) -> dict[str, _T]:
    """Return a value for each word, from rows that each give a value and the words that have it."""
    return {word: value for value, words in rows for word in words.split()}

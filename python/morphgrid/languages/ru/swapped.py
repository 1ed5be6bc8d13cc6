"""Windows-1251 read as KOI8-R, or the reverse. Each gives the other's letters: книга is ЙМХЦЮ or ЛОЙЗБ."""

import re
from functools import lru_cache
from itertools import islice, permutations

from morphgrid.languages.ru.dictionary import analyser

_ENCODINGS = ("cp1251", "koi8_r")
# A shorter word is too often another one by chance.
_LONG_WORD = re.compile("[а-яА-Я]{4,}")
_TRIED = 4


def swapped_words(line: str) -> list[str]:
    """Return the words that are known only in the other encoding, provided one of the first few is."""
    for first in islice(_LONG_WORD.finditer(line), _TRIED):
        if _is_swapped(first[0]):
            return [word.lower() for word in _LONG_WORD.findall(line) if _is_swapped(word)]
    return []


@lru_cache(maxsize=200_000)
def _is_swapped(word: str) -> bool:
    is_known = analyser().word_is_known
    if is_known(word):
        return False
    return any(is_known(word.encode(read).decode(meant)) for read, meant in permutations(_ENCODINGS))

"""Passages in other languages that are written in the Polish alphabet's letters."""

import re
from collections.abc import Sequence

from morphgrid.languages.word_lists import word_set

# Frequent French, German, Latin, Italian and English words that are rare in Polish text.
_SURE_WORDS = word_set(
    "vous nous une les des du que qui est et il mon mais pour avec dans sans tout très cher chère ce cette "
    "suis au aux donc comme bien oui monsieur dieu moi toi rien sur der die das und ist ich nicht ein eine "
    "mein mit auf den dem für zu wir sehr gott aber ganz keine sunt non cum quod quid qui sed ut ad "
    "in ex omnia ego deus nobis che mio mia della the of and you is it with that for"
)
# These are Polish too, or parts of names, so they only lengthen a passage.
_SHARED = word_set("de la le un en pas par je ne me si es pro von sie")
_ELIDED = re.compile("(?:[cjlnms]|qu)'")


def is_foreign(token: str) -> bool:
    """Return whether the token is a frequent word of French, German, Latin, Italian or English."""
    return token.lower() in _SURE_WORDS or bool(_ELIDED.match(token.lower()))


def passages(tokens: Sequence[str], unknown: Sequence[bool], foreign: Sequence[int]) -> set[int]:
    """Return the positions of the foreign words, and of the unknown words beside them."""

    def is_suspect(at: int) -> bool:
        return 0 <= at < len(tokens) and (
            unknown[at] or tokens[at].lower() in _SHARED or is_foreign(tokens[at])
        )

    found: set[int] = set()
    for at in foreign:
        # A word that is Polish too (ich, ego) starts no passage.
        if unknown[at] and at not in found:
            start, end = at, at + 1
            while is_suspect(start - 1):
                start -= 1
            while is_suspect(end):
                end += 1
            found.update(range(start, end))
    return found

"""Rough pronunciations for the words of a transcript that are not written in the language's alphabet.

They serve only to align the rest of the utterance. No recognition lexicon has them.
"""

import unicodedata
from collections.abc import Iterable, Mapping
from itertools import chain

from morphgrid.languages.base import Language, Pronunciation
from morphgrid.lexicons.pronouncer import Pronouncer


def pronounce_transcribed(
    pronouncer: Pronouncer, words: Iterable[str], spellings: Mapping[str, Mapping[str, int]] | None = None
) -> dict[str, list[Pronunciation]]:
    """Pronounce plain words, foreign ones included. A word that a supplied lexicon lacks is passed over.

    A foreign word's phones are not aligned to its letters.
    """
    language, words = pronouncer.language, list(words)
    if pronouncer.kind == "supplied" or not language.alphabet:
        return dict(pronouncer.pronounce(words, spellings))
    foreign = {word: _respelled(word, language) for word in words if word.strip(language.alphabet)}
    found = dict(pronouncer.pronounce((word for word in words if word not in foreign), spellings))
    parts = dict(pronouncer.pronounce(sorted(set(chain(*foreign.values())))))
    for word, respelling in foreign.items():
        found[word] = [Pronunciation(tuple(chain(*(parts[part][0].letters for part in respelling))))]
    return {word: found[word] for word in words if word in found}


def _respelled(word: str, language: Language) -> list[str]:
    if respelling := language.respelled(word):
        return respelling
    latin = "".join(sign if sign in language.alphabet else _in_latin(sign) for sign in word)
    own = "".join(sign for sign in latin if sign in language.alphabet)
    # An alphabet opens with a vowel, which is the best stand-in for speech that is not known at all.
    return language.respelled(latin) or [own or language.alphabet[0]]


def _in_latin(sign: str) -> str:
    """A letter's sound as its Unicode name gives it: é is e, β (BETA) is b, and カ (KA) is ka."""
    full_name = unicodedata.name(sign, "").lower()
    name = full_name.partition(" with ")[0].rpartition(" ")[2]
    if not sign.isalpha():
        return ""
    if not name.isalpha():  # an ideograph, which is a syllable
        return "ta"
    if full_name.startswith("cyrillic"):  # be, el, zhe
        return name.strip("e") or name
    return name if len(name) <= 2 else name[0]

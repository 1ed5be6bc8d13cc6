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
    """Return the pronunciations of a transcript's plain words, including foreign ones.

    A word that a supplied lexicon lacks is left out. A foreign word's phones are not aligned to its letters.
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
    """Return one or more words in the language's alphabet that sound roughly like the foreign word."""
    if respelling := language.respelled(word):
        return respelling
    latin = "".join(
        character if character in language.alphabet else _in_latin(character) for character in word
    )
    native = "".join(character for character in latin if character in language.alphabet)
    # The alphabet's first letter is a vowel, which is the best substitute for an unknown sound.
    return language.respelled(latin) or [native or language.alphabet[0]]


def _in_latin(character: str) -> str:
    """Return a letter's sound from its Unicode name: é is e, β (BETA) is b, and カ (KA) is ka."""
    full_name = unicodedata.name(character, "").lower()
    name = full_name.partition(" with ")[0].rpartition(" ")[2]
    if not character.isalpha():
        return ""
    if not name.isalpha():  # an ideograph, which is a syllable
        return "ta"
    if full_name.startswith("cyrillic"):  # be, el, zhe
        return name.strip("e") or name
    return name if len(name) <= 2 else name[0]

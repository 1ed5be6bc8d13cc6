"""The stress of surnames. The lexicon often misplaces it, though a surname's form nearly determines it."""

import re
from collections.abc import Callable

from morphgrid.languages.ru.dictionary import analyses
from morphgrid.languages.ru.stress_lexicon import VOWELS
from morphgrid.languages.ru.stress_table import SURNAMES

Places = dict[int, float]
"""Weights for the letters that may be stressed."""
Lookup = Callable[[str], list[int]]
"""Gives the letters that the lexicon stresses in a word; none if it lacks the word."""

_STRESSED_SUFFIXES = ("енко", "швили", "адзе", "идзе", "чук", "нук", "юк", "ян")
_STRESSED_SUFFIX = re.compile(f"(?:{'|'.join(_STRESSED_SUFFIXES)})$")
_CASES = ("а", "у", "ым", "е", "ой", "ы", "ых", "ыми")
_POSSESSIVE = re.compile(f"(.{{2,}})(ов|ев|ин)({'|'.join(_CASES)})?")
# The endings of the word that a surname is made from: во́лка, Андре́я, пу́шка.
_SOURCE_ENDINGS = {"ов": ("а", "ый"), "ев": ("я", "а"), "ин": ("а", "я")}
# After these, -ов is usually stressed: Поляко́в, Кузнецо́в.
_BEFORE_STRESSED_OV = re.compile("(?:[кц]|[аяую][хнш])$")
ENDINGS = (*_STRESSED_SUFFIXES, *(suffix + ending for suffix in _SOURCE_ENDINGS for ending in ("", *_CASES)))
"""`surname_stress` only changes words with one of these endings, so callers can skip all others."""


def surname_stress(word: str, places: Places, listed: Lookup) -> Places:
    """Return corrected weights if the word is a surname, and otherwise `places` itself."""
    if suffix := _STRESSED_SUFFIX.search(word):
        place = next(at for at in range(suffix.start(), len(word)) if word[at] in VOWELS)
        if set(places) == {place}:
            return places
        is_certain = place > 1 and (len(suffix[0]) > 3 or not analyses(word))
        return {place: 1.0} if is_certain or _is_surname(word) else places
    if not (match := _POSSESSIVE.fullmatch(word)):
        return places
    if (known := SURNAMES.get(match[1] + match[2])) is None and not _is_surname(word):
        return places
    stem, suffix_at, ending_at = match[1], match.start(2), match.end(2)
    # Only after -и́н does the stress pass to the ending: Ильина́, but Смирно́ва.
    moves = match[2] == "ин" and match[3] is not None

    def in_word(place: int) -> int:
        return place if place < suffix_at else ending_at if moves else suffix_at

    if known is not None:  # it may be another word too: Бы́ков, быко́в
        is_sure = _is_surname(word) or not analyses(word)
        return {in_word(known): 1.0} if is_sure else {in_word(known): 0.1} | places
    found: Places = {}
    own = [place for place in sorted(places, key=lambda at: -places[at]) if place < ending_at or moves]
    masculine = listed(stem + match[2]) if match[3] else own
    source = next(filter(None, (listed(stem + ending) for ending in _SOURCE_ENDINGS[match[2]])), [])
    if match[2] == "ин":  # too many nouns in -а have a homograph with a stressed ending
        source = [place for place in source if place < suffix_at]
    vowels = [at for at in range(suffix_at) if stem[at] in VOWELS]
    # A long surname in -ов may as well be stressed before it: Добролю́бов.
    is_open = masculine == [suffix_at] and match[2] == "ов" and not _BEFORE_STRESSED_OV.search(stem)
    for evidence, weight in (
        (source, 1.1),
        (masculine, 1.0),
        (own if match[3] else [], 0.6),
        (vowels[-1:] if is_open and len(vowels) > 1 and not source else [], 0.6),
    ):
        for rank, place in enumerate(map(in_word, evidence)):
            found[place] = found.get(place, 0.0) + weight / len(evidence) * 0.9**rank
    return found or {in_word(ending_at): 1.0}


def _is_surname(word: str) -> bool:
    found = analyses(word)
    return any("Surn" in each.tag for each in found) and bool(found[0].tag.grammemes & {"Surn", "Geox"})

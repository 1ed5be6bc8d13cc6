"""Lexical entries for the partial parser, from the OpenCorpora dictionary."""

from typing import Any

from morphgrid.languages.base import Entry
from morphgrid.languages.ru.dictionary import analyses

_NOUNS = {"NOUN", "NPRO"}
_ADJECTIVES = {"ADJF", "PRTF"}
_VERBS = {"VERB", "INFN", "GRND"}
# Their other readings are rare: при is also a form of переть, and для of длить.
_FUNCTION_WORDS = {"PREP", "CONJ", "PRCL"}
_NAMES = {"Name", "Surn", "Patr", "Geox", "Orgn", "Trad", "Abbr"}
# An adjective has no second genitive or locative: крепкого чаю, в густом лесу.
_CASES = {"gen2": "gent", "acc2": "accs", "loc2": "loct"}
_GENDERS = ("masc", "femn", "neut")


def entries(word: str) -> tuple[Entry, ...]:
    """Return the word's readings as a noun, an adjective or a verb. A function word has none."""
    readings = analyses(word)
    if any(reading.tag.POS in _FUNCTION_WORDS for reading in readings):
        return ()
    # Names and abbreviations count only where nothing else does: Белого is also a surname.
    readings = [reading for reading in readings if not _NAMES & reading.tag.grammemes] or readings
    adjectives = {reading.normal_form for reading in readings if reading.tag.POS in _ADJECTIVES}
    found = set()
    for reading in readings:
        tag = reading.tag
        if tag.POS in _VERBS:
            found.add(Entry("verb"))
        elif tag.case and (
            tag.POS in _ADJECTIVES or (tag.POS in _NOUNS and reading.normal_form not in adjectives)
        ):
            case, number = _CASES.get(str(tag.case), str(tag.case)), str(tag.number)
            for gender in _genders(tag):
                found.add(Entry("noun" if tag.POS in _NOUNS else "adjective", case, number, gender))
    return tuple(sorted(found))


def _genders(tag: Any) -> list[str]:
    """Return the form's genders, with animacy where it matters. A form that shows neither has every value."""
    genders = [""] if tag.number == "plur" else [str(tag.gender)] if tag.gender else list(_GENDERS)
    # Animacy shows in the masculine and plural accusative: белого кота, but белый дом.
    either = not tag.animacy or "Inmx" in tag
    animacies = ["anim", "inan"] if either else [str(tag.animacy)]
    return [
        f"{gender} {animacy}".strip() if tag.case == "accs" and gender in ("masc", "") else gender
        for gender in genders
        for animacy in animacies
    ]

"""Words as prefixes, a stem and an ending.

pymorphy3's paradigms say which letters vary between a word's forms (от|ца, от|ец), and the tables
here say which of those letters are the ending (отц|а, отец).
"""

from functools import cache
from typing import Any

from morphgrid.languages.base import Morph
from morphgrid.languages.ru.dictionary import analyser
from morphgrid.languages.ru.prefixes import split_prefixes

_ADJECTIVE = "ый ий ой ая яя ое ее ые ие ого его ому ему ым им ом ем ей ую юю ою ею ых их ыми ими"
_SHORT = "а я о е ы и у ю й"
# The first row whose grammemes a form has gives its possible endings. Nouns may decline as adjectives
# (столовая). A final ь has no sound of its own, so it stays in the stem.
_ENDINGS = [
    (frozenset(grammemes.split()), sorted(endings.split(), key=len, reverse=True))
    for grammemes, endings in (
        ("Fixd", ""),
        ("NOUN sing nomn", "а я о е й ый ий ая яя ое ее"),
        ("NOUN sing accs", "а я о е й у ю ый ий ую юю ое ее ого его"),
        ("NOUN sing ablt", "ом ем ой ей ою ею ью ым им"),
        ("NOUN sing", "а я у ю е и ы ого его ому ему ой ей ом ем"),
        ("NOUN plur", "ы и а я е ов ев ей й ам ям ами ями ьми ах ях ые ие ых их ым им ыми ими"),
        ("ADJF", f"{_ADJECTIVE} {_SHORT} ех еми"),
        ("PRTF", _ADJECTIVE),
        ("ADJS", "а я о е ы и"),
        ("PRTS", "а о ы"),
        ("COMP", "ее ей е"),
        ("NUMR", "а о е и ью ух ум умя ех ем емя ьмя их им ими ых ым ыми"),
        ("INFN", "ть ти"),
        ("VERB past", "л ла ло ли"),
        ("VERB impr", "и й ите йте ьте те ем им емте имте"),
        ("VERB", "у ю ешь ишь ет ит ем им ете ите ут ют ат ят"),
        ("GRND", "а я в вши ши"),
    )
]
_REFLEXIVE_CLASSES = frozenset({"INFN", "VERB", "GRND", "PRTF"})
_SHORTEST_STEM = 2


def morphemes(word: str) -> list[Morph]:
    """Split a plain word into its prefixes, its stem and its ending."""
    analysis = _analyse(word)
    if analysis is None:
        return [Morph(word, "stem")]
    _, _, paradigm, form = analysis.methods_stack[0]
    inflects, lead, ending = _affixes(paradigm, form)
    if not inflects:
        return [Morph(word, "stem")]
    if not word.endswith(ending) or len(word) - len(ending) < _SHORTEST_STEM:
        ending = ""
    stem = word.removesuffix(ending)
    prefixes = [lead] if lead and stem.startswith(lead) and len(stem) - len(lead) >= _SHORTEST_STEM else []
    stem = stem.removeprefix("".join(prefixes))
    lexical = split_prefixes(stem, analysis.normal_form.replace("ё", "е"))
    morphs = [Morph(prefix, "prefix") for prefix in prefixes + lexical]
    morphs.append(Morph(stem.removeprefix("".join(lexical)), "stem"))
    return [*morphs, Morph(ending, "ending")] if ending else morphs


def _analyse(word: str) -> Any:
    """Return the likeliest analysis that has a paradigm. An unknown word is assumed to inflect if it can."""
    found = [analysis for analysis in analyser().parse(word) if len(analysis.methods_stack[0]) == 4]
    if found and "Fixd" in found[0].tag and not found[0].is_known:
        found.sort(key=lambda analysis: "Fixd" in analysis.tag)
    return found[0] if found else None


@cache
def _affixes(paradigm: int, form: int) -> tuple[bool, str, str]:
    """Return whether the form inflects, its grammatical prefix (наи|лучший, по|быстрее) and its ending."""
    lead, tag, varying = analyser().dictionary.build_paradigm_info(paradigm)[form]
    endings = next((endings for grammemes, endings in _ENDINGS if grammemes <= tag.grammemes), [])
    varying = varying.replace("ё", "е")
    reflexive = varying[-2:] if tag.POS in _REFLEXIVE_CLASSES and varying.endswith(("ся", "сь")) else ""
    varying = varying.removesuffix(reflexive)
    return bool(endings), lead, next(filter(varying.endswith, endings), "") + reflexive

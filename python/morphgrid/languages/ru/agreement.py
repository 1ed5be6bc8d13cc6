"""What the words around a number or an abbreviation say about its case and gender."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from morphgrid.languages.ru.dictionary import analyser, analyses
from morphgrid.languages.ru.tokens import Tokens

# Words and phrases with the cases they govern, the likeliest before a quantity first.
_GOVERNORS = {
    phrase.replace("_", " "): tuple(cases.split())
    for cases, phrases in (
        ("gent", "без до из от у около ок более менее свыше больше меньше после для против кроме среди "
         "вокруг возле вместо мимо близ порядка старше моложе младше выше ниже дольше ранее позднее позже "
         "раньше начиная_с из_за из_под в_течение в_продолжение в_пределах в_размере в_количестве "
         "в_возрасте в_районе в_составе на_протяжении на_расстоянии на_высоте на_глубине за_счет"),
        ("datv", "к ко согласно благодаря вопреки равен равна равно равны равняется"),
        ("accs", "через про спустя сквозь"),
        ("accs loct", "в во на"),
        ("accs datv", "по"),
        ("accs ablt", "за под"),
        ("gent ablt", "с со"),
        ("ablt", "над перед между вместе_с рядом_с по_сравнению_с"),
        ("loct", "о об при"),
    )
    for phrase in phrases.split()
}  # fmt: skip
_GENITIVE_VERBS = frozenset({"достигать", "достигнуть", "достичь", "лишиться", "хватать", "хватить"})
# These stand in the genitive even where the number does not: прошло целых пять лет.
_APPRAISALS = frozenset({"целых", "добрых", "полных", "неполных", "долгих", "битых", "жалких", "считанных"})
_WHOLE = re.compile("цел(ая|ой|ую|ые|ых|ым|ыми)")
# A noun of action takes the genitive (строительство пяти домов); these only name a measure.
_ACTION_SUFFIXES = ("ние", "тие", "ство", "ция")
_MEASURES = frozenset({"население", "расстояние", "количество", "давление", "напряжение", "дистанция"})
_MAIN_CASE = {"gen2": "gent", "acc2": "accs", "loc2": "loct", "voct": "nomn"}
_NAMES = frozenset({"Name", "Surn", "Patr"})
_MOST_ADJECTIVES = 3


class Form(NamedTuple):
    """One analysis of a noun or adjective."""

    lemma: str
    case: str
    number: str
    gender: str
    grammemes: frozenset[str]

    @property
    def agreement(self) -> tuple[str, str]:
        """The case and gender of an ordinal that goes with it; an animate accusative is the genitive."""
        gender = "plur" if self.number == "plur" else self.gender
        animate = self.case == "accs" and "anim" in self.grammemes and gender in ("masc", "plur")
        return "gent" if animate else self.case, gender


def governed(tokens: Tokens, position: int) -> tuple[str, ...]:
    """The cases that a preposition or the like allows at `position`, likeliest first."""
    keys = [tokens[before].key for before in range(position - 4, position) if not tokens.hyphen_at(before)]
    phrases = (" ".join(keys[-length:]) for length in (3, 2, 1))
    return next((_GOVERNORS[phrase] for phrase in phrases if phrase in _GOVERNORS), ())


def quantity_cases(tokens: Tokens, position: int) -> tuple[str, ...]:
    """The likeliest cases of a quantity at `position`."""
    whole = position - 2 - (tokens[position - 1].key == "и")
    if tokens[whole].kind == "number" and _WHOLE.fullmatch(tokens[whole + 1].key):  # около 2 целых 5 десятых
        position = whole
    if tokens[position - 1].key in _APPRAISALS:
        position -= 1
    elif tokens[position - 3].key == "каких" and tokens.hyphen_at(position - 2):  # каких-нибудь
        position -= 3
    if cases := governed(tokens, position):
        return cases
    for analysis in analyses(tokens[position - 1].key)[:1]:
        tag, lemma = analysis.tag, analysis.normal_form
        if lemma in _GENITIVE_VERBS:
            return ("gent",)
        if (
            tag.POS == "NOUN"
            and lemma.endswith(_ACTION_SUFFIXES)
            and lemma not in _MEASURES
            and tag.case != "ablt"
        ):
            return ("nomn", "gent") if governed(tokens, position - 1) else ("gent",)
        if tag.POS == "ADJF" and tag.number == "plur":  # в первых пяти главах
            own = [form.case for form in forms(tokens[position - 1].key, "ADJF") if form.number == "plur"]
            return tuple(case for case in governed(tokens, position - 1) if case in own) or tuple(own)
        if tag.transitivity == "tran" and tag.voice != "pssv":
            return ("accs",)
    return ("nomn",)


def may_be_genitive(tokens: Tokens, position: int) -> bool:
    """After a noun or a negation: группа трёх учёных, не было двух рабочих."""
    negated = any(tokens[position - step].key in ("не", "нет", "ни") for step in (1, 2, 3))
    return negated or any(found.tag.POS == "NOUN" for found in analyses(tokens[position - 1].key)[:1])


@lru_cache(maxsize=50_000)
def forms(word: str, pos: str = "NOUN") -> tuple[Form, ...]:
    """The word's analyses as a noun, or as an adjective or participle; none for a function word."""
    found = analyses(word)
    if not found or found[0].tag.POS in ("PREP", "CONJ", "PRCL", "NPRO"):
        return ()
    return tuple(
        Form(
            analysis.normal_form,
            _MAIN_CASE.get(tag.case, str(tag.case)),
            str(tag.number),
            str(tag.gender or ("plur" if "Pltm" in tag else "masc")),
            tag.grammemes,
        )
        for analysis in found
        if (tag := analysis.tag).POS in ((pos, "PRTF") if pos == "ADJF" else (pos,))
        and not tag.grammemes & {"Abbr", "Init"}
    )


def noun_after(tokens: Tokens, position: int) -> tuple[Form, ...]:
    """The analyses of the noun that stands at `position`, perhaps behind adjectives."""
    noun: tuple[Form, ...] = ()
    for at in range(position, position + _MOST_ADJECTIVES + 1):
        word = tokens[at].key
        noun = forms(word) or noun
        if not forms(word, "ADJF"):
            break
    return noun


def is_name(word: str) -> bool:
    return any(form.grammemes & _NAMES for form in forms(word))


def is_likely_name(word: str) -> bool:
    return any(form.grammemes & _NAMES for form in forms(word)[:1])


@cache
def inflect(lemma: str, case: str, number: str) -> str:
    """The form of a noun, or of a masculine noun with its adjectives."""
    *adjectives, noun = lemma.split()
    head = next(found for found in analyses(noun) if found.tag.POS == "NOUN" and found.normal_form == noun)
    words = [head.inflect({case, number}).word]
    for adjective in adjectives:
        wanted = {case, number} | ({"inan"} if case == "accs" else set())
        words.insert(-1, analyser().parse(adjective)[0].inflect(wanted).word)
    return " ".join(words)

"""The case and gender of a number or an abbreviation, as shown by the words around it."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from morphgrid.languages.ru import cues
from morphgrid.languages.ru.dictionary import analyser, analyses
from morphgrid.languages.ru.numerals import roman
from morphgrid.languages.ru.tokens import Tokens
from morphgrid.languages.word_lists import by_word

# Words and phrases with the cases they govern, the likeliest before a quantity first.
_GOVERNORS = {
    phrase.replace("_", " "): tuple(cases.split())
    for phrase, cases in by_word(
        ("gent", "без до из от у около ок более менее свыше больше меньше после для против кроме среди "
         "вокруг возле вместо мимо близ порядка старше моложе младше выше ниже дольше ранее позднее позже "
         "раньше начиная_с из_за из_под в_течение в_продолжение в_пределах в_размере в_количестве "
         "в_возрасте в_районе в_составе на_протяжении на_расстоянии на_высоте на_глубине за_счет "
         "по_поводу из_числа в_результате в_ходе в_рамках в_виде в_качестве в_отношении с_помощью "
         "при_помощи во_время в_случае в_пользу по_истечении по_прошествии внутри вне помимо ради вдоль "
         "напротив накануне вследствие относительно сверх нет"),
        ("datv", "к ко согласно благодаря вопреки равен равна равно равны равняется"),
        ("accs", "через про спустя сквозь"),
        ("accs loct", "в во на"),
        ("accs datv", "по"),
        ("accs ablt", "за под"),
        ("gent ablt", "с со"),
        ("ablt", "над перед между вместе_с рядом_с по_сравнению_с"),
        ("loct", "о об при"),
    ).items()
}  # fmt: skip
_VERB_CASES = by_word(
    ("gent", "достигать достигнуть достичь лишиться лишить хватать хватить касаться добиться"),
    ("accs", "стоить весить"),
    ("datv", "равняться соответствовать"),
    ("ablt", "владеть обладать располагать командовать управлять руководить ограничиться ограничиваться"),
)
# A preposition reaches its number across these: из примерно пяти, до минус пяти.
_TRANSPARENT = frozenset({"почти", "примерно", "приблизительно", "ровно", "минус", "плюс"})
_SIGNS = frozenset("+-−–±~")
# These stand in the genitive even where the number does not: прошло целых пять лет.
_APPRAISALS = frozenset({"целых", "добрых", "полных", "неполных", "долгих", "битых", "жалких", "считанных"})
_WHOLE = re.compile("цел(ая|ой|ую|ые|ых|ым|ыми)")
# A noun of action takes the genitive (строительство пяти домов).
_ACTION_SUFFIXES = ("ние", "тие", "ство", "ция")
_WITH_VALUE = cues.PROPERTIES | {"время", "число"}
_WITHOUT_GENITIVE = _WITH_VALUE | cues.MEASURES | cues.MONTHS
_MAIN_CASE = {"gen2": "gent", "acc2": "accs", "loc2": "loct", "voct": "nomn"}
_NAMES = frozenset({"Name", "Surn", "Patr"})
_MOST_ADJECTIVES = 3
_LONGEST_LIST = 6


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
    """Return the cases that a preposition or the like allows at `position`, likeliest first."""
    if tokens.hyphen_at(position - 1):  # Су-27 and У-2 are names
        return ()
    position = _phrase_start(tokens, position)
    keys = [tokens[before].key for before in range(position - 4, position) if not tokens.hyphen_at(before)]
    phrases = (" ".join(keys[-length:]) for length in (3, 2, 1))
    return next((_GOVERNORS[phrase] for phrase in phrases if phrase in _GOVERNORS), ())


def governor(tokens: Tokens, position: int) -> str:
    """Return the last word of the preposition that governs `position`; empty if there is none."""
    return tokens[_phrase_start(tokens, position) - 1].key if governed(tokens, position) else ""


def partner(tokens: Tokens, start: int, end: int) -> int | None:
    """Return the position of the other number in с 5 по 7 or от 5 до 7, given the bounds of one of them."""

    def is_number(at: int) -> bool:
        return tokens[at].kind == "number" or roman(tokens[at].text) is not None

    is_first = tokens[end].key in ("по", "до") and is_number(end + 1)
    if is_first and governor(tokens, start) in ("с", "со", "от"):
        return end + 1
    is_second = tokens[start - 1].key in ("по", "до") and is_number(start - 2)
    return start - 2 if is_second and governor(tokens, start - 2) in ("с", "со", "от") else None


def quantity_cases(tokens: Tokens, position: int) -> tuple[str, ...]:
    """Return the likeliest cases of a quantity at `position`."""
    whole = position - 2 - (tokens[position - 1].key == "и")
    if tokens[whole].kind == "number" and _WHOLE.fullmatch(tokens[whole + 1].key):  # около 2 целых 5 десятых
        position = whole
    if tokens[position - 1].key in _APPRAISALS:
        position -= 1
    elif tokens[position - 3].key == "каких" and tokens.hyphen_at(position - 2):  # каких-нибудь
        position -= 3
    position = _list_start(tokens, position)
    if cases := governed(tokens, position):
        return cases
    position = _phrase_start(tokens, position)
    if _follows_recipient(tokens, position):
        return ("accs",)
    for analysis in analyses(tokens[position - 1].key)[:1]:
        tag, lemma = analysis.tag, analysis.normal_form
        if lemma in _VERB_CASES:
            return (_VERB_CASES[lemma],)
        is_absent = tag.POS == "VERB" and lemma == "быть" and tokens[position - 2].key == "не"
        if lemma in cues.OF_SEVERAL or is_absent:
            return ("gent",)
        is_action = lemma.endswith(_ACTION_SUFFIXES) and lemma not in cues.PROPERTIES
        # In температура плавления 962 °C the number belongs to the first noun.
        is_action &= not any(cues.is_among(tokens[position - step].key, _WITH_VALUE) for step in (2, 3))
        if tag.POS == "NOUN" and is_action and tag.case != "ablt":
            return ("nomn", "gent") if governed(tokens, position - 1) else ("gent",)
        if tag.POS == "ADJF" and tag.number == "plur":  # в первых пяти главах
            own = [form.case for form in forms(tokens[position - 1].key, "ADJF") if form.number == "plur"]
            allowed = tuple(case for case in governed(tokens, position - 1) if case in own)
            return allowed or tuple(own) or ("nomn",)
        if tag.transitivity == "tran" and tag.voice != "pssv":
            return ("accs",)
    return ("nomn",)


def _follows_recipient(tokens: Tokens, position: int) -> bool:
    """Return whether a pronoun stands between a transitive verb and its object: дай мне тысячу."""
    if cues.word_class(tokens[position - 1].key) != "NPRO":
        return False
    has_preposition = bool(governed(tokens, position - 1))
    is_dative = any(found.tag.case == "datv" for found in analyses(tokens[position - 1].key))
    verb = tokens[position - 2 - has_preposition].key
    is_transitive = cues.word_class(verb) == "VERB" and analyses(verb)[0].tag.transitivity == "tran"
    return (has_preposition or is_dative) and is_transitive


def follows_common_noun(tokens: Tokens, position: int) -> bool:
    """Return whether the quantity may belong to the noun before it, as in съёмки пяти фильмов."""
    before = tokens[_phrase_start(tokens, position) - 1]
    if cues.word_class(before.key) != "NOUN" or governed(tokens, position):
        return False
    is_name = before.text.istitle() and bool(analyses(before.key)[0].tag.grammemes & (_NAMES | {"Geox"}))
    return not is_name and not cues.is_among(before.key, _WITHOUT_GENITIVE)


def continues_list(tokens: Tokens, position: int) -> bool:
    """Return whether the quantity takes its case from an earlier one: из пяти роз и трёх лилий."""
    return _list_start(tokens, position) != position


def _phrase_start(tokens: Tokens, position: int) -> int:
    """Return where a quantity's phrase starts, counting a sign and words such as почти and более чем."""
    before = tokens[position - 1]
    position -= before.text in _SIGNS and tokens[position].glued and not before.glued
    position -= tokens[position - 1].key in _TRANSPARENT
    if tokens[position - 1].key == "чем" and tokens[position - 2].key in ("более", "менее"):
        return position - 2 - (tokens[position - 3].key == "не")
    return position - (tokens[position - 1].text == "." and tokens[position - 2].key == "ок")


def _list_start(tokens: Tokens, position: int) -> int:
    """Return the position of the first quantity in a list that shares a preposition: из 5 роз и 3 лилий.

    If there is no such list, or the preposition takes the accusative, return `position`.
    """
    at = position
    for _ in range(_LONGEST_LIST):
        at -= 1 + (tokens[at - 1].key in ("и", "или", ","))
        if cues.word_class(tokens[at].key) != "NOUN" or cues.is_among(tokens[at].key, cues.MONTHS):
            break
        at -= 1 + (cues.word_class(tokens[at - 1].key) == "ADJF")
        if tokens[at].kind != "number" or (len(tokens[at].text) == 4 and tokens[at + 1].key.startswith("г")):
            break
        if cases := governed(tokens, at):
            return position if cases[0] == "accs" else at
    return position


def may_be_genitive(tokens: Tokens, position: int) -> bool:
    """Return whether `position` follows a noun or a negation: группа трёх учёных, не было двух рабочих."""
    negated = any(tokens[position - step].key in ("не", "нет", "ни") for step in (1, 2, 3))
    return negated or any(found.tag.POS == "NOUN" for found in analyses(tokens[position - 1].key)[:1])


@lru_cache(maxsize=50_000)
def forms(word: str, pos: str = "NOUN") -> tuple[Form, ...]:
    """Return the word's analyses as a noun, or as an adjective or participle; none for a function word."""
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
    """Return the analyses of the noun that stands at `position`, perhaps behind adjectives."""
    noun: tuple[Form, ...] = ()
    for at in range(position, position + _MOST_ADJECTIVES + 1):
        word = tokens[at].key
        noun = forms(word) or noun
        if not forms(word, "ADJF"):
            break
    return noun


def is_name(word: str) -> bool:
    """Return whether the word can be a first name, a surname or a patronymic."""
    return any(form.grammemes & _NAMES for form in forms(word))


def is_likely_name(word: str) -> bool:
    """Return whether the word's likeliest analysis as a noun is a person's name."""
    return any(form.grammemes & _NAMES for form in forms(word)[:1])


@cache
def inflect(lemma: str, case: str, number: str) -> str:
    """Inflect a noun, and any adjectives before it, which are given in the masculine."""
    *adjectives, noun = lemma.split()
    head = next(found for found in analyses(noun) if found.tag.POS == "NOUN" and found.normal_form == noun)
    words = [head.inflect({case, number}).word]
    for adjective in adjectives:
        wanted = {case, number} | ({head.tag.gender} if number == "sing" else set())
        wanted |= {"inan"} if case == "accs" and "femn" not in wanted else set()
        words.insert(-1, analyser().parse(adjective)[0].inflect(wanted).word)
    return " ".join(words)

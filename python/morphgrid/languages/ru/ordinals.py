"""Ordinal numbers: with a written ending (5-й), before their noun (в 5 классе), and Roman (Пётр I)."""

from collections.abc import Sequence

from morphgrid.languages.ru.agreement import Form, forms, governed, noun_after
from morphgrid.languages.ru.dates import read_period, year_case
from morphgrid.languages.ru.dictionary import analyses
from morphgrid.languages.ru.numerals import CASES, GENDERS, cardinal, compound_stem, ordinal
from morphgrid.languages.ru.tokens import Numbers, Reading, Tokens

# Nouns that are numbered more often than counted: 1 место is первое место.
_NUMBERED = frozenset(
    {"век", "столетие", "класс", "курс", "этаж", "место", "глава", "том", "часть", "степень", "ряд", "разряд",
     "квартал", "действие", "явление", "раздел", "акт", "сцена", "песнь", "тур"}
)  # fmt: skip
_HEADINGS = _NUMBERED | {"книга", "письмо", "статья", "группа"}
_LONGEST_ENDING = 3


def read_suffixed(tokens: Tokens, at: int, values: list[int], end: int) -> Numbers | None:
    """Each number's words, and what follows, when letters are attached at `end`: 5-й, 2-х, 11-летний."""
    suffix, value = tokens[end], values[-1]
    plural = tokens[end + 1].key in ("гг", "вв")
    # 2-х is двух, but 20-х is двадцатых.
    for case in ("gent", "ablt"):
        is_cardinal = suffix.key in ("х", "ух", "ех", "мя", "ти", "ми", "и", "ка", "та", "ста")
        if is_cardinal and value % 1000 and _ends(cardinal(value, case), suffix.key):
            return [cardinal(each, case) for each in values], Reading([], end + 1)
    fitting = [
        (case, gender)
        for gender in GENDERS
        for case in CASES
        if len(suffix.key) <= _LONGEST_ENDING and _ends(ordinal(value, case, gender), suffix.key)
    ]
    if not fitting:
        if len(suffix.key) <= _LONGEST_ENDING or not all(1 <= each <= 1000 for each in values):
            return None
        stems = [[compound_stem(each)] for each in values]
        stems[-1][0] += suffix.spelling
        if not (tokens.hyphen_at(end - 1) or analyses(stems[-1][0]) or forms(suffix.key, "ADJF")):
            return None
        if forms(suffix.key) and not forms(suffix.key, "ADJF") and not suffix.key.startswith("лети"):
            return None  # 5-рота
        return stems, Reading([], end + 1)
    agreeing = {noun.agreement for noun in noun_after(tokens, end + 1) or forms(tokens[at - 1].key)}
    cases = governed(tokens, at)
    decade = plural or (value % 10 == 0 and value > 10 and suffix.key in ("е", "ые", "х", "ых"))
    case, gender = min(
        fitting,
        key=lambda form: (
            form not in agreeing or (decade and not noun_after(tokens, end + 1)),
            (form[1] == "plur") != decade,
            form[0] not in (cases or (year_case(tokens, at) if plural else "nomn",)),
        ),
    )
    tail = read_period(tokens, end + 1, case) or Reading([], end + 1)
    return [ordinal(each, case, gender) for each in values], tail


def read_before_noun(tokens: Tokens, at: int, values: list[int], end: int) -> Numbers | None:
    """XIX века, XVIII–XIX вв., в 5 классе."""
    case = year_case(tokens, at)
    if tail := read_period(tokens, end, case):
        return [ordinal(value, case) for value in values], tail
    nouns = [noun for noun in noun_after(tokens, end) if noun.number == "sing" or len(values) > 1]
    if not nouns:
        return None
    noun = _likeliest([noun._replace(number="sing") for noun in nouns], (*governed(tokens, at), case))
    return [ordinal(value, *noun.agreement) for value in values], Reading([], end)


def read_after_noun(tokens: Tokens, at: int, value: int, said: str) -> Reading | None:
    """A Roman numeral after a name or a heading's word, which was read as `said`: Петра I, гл. V."""
    nouns = [noun for noun in forms(said) if noun.number == "sing"]
    names = [noun for noun in nouns if "Name" in noun.grammemes and tokens[at - 1].text.istitle()]
    nouns = names or [noun for noun in nouns if noun.lemma in _HEADINGS and "inan" in noun.grammemes]
    if not nouns or (not names and is_numbered(tokens, at + 1)):
        return None
    # Александра I is an emperor's genitive more often than an empress.
    nouns.sort(key=lambda noun: noun.gender != "masc")
    return Reading(ordinal(value, *_likeliest(nouns, governed(tokens, at - 1)).agreement), at + 1)


def is_numbered(tokens: Tokens, at: int) -> bool:
    """Whether the word is a singular noun that is numbered more often than counted."""
    return any(noun.lemma in _NUMBERED and noun.number == "sing" for noun in forms(tokens[at].key))


def _likeliest(nouns: Sequence[Form], cases: Sequence[str]) -> Form:
    return next((noun for case in cases for noun in nouns if noun.case == case), nouns[0])


def _ends(words: list[str], suffix: str) -> bool:
    return words[-1].replace("ё", "е").endswith(suffix)

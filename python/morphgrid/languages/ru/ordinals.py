"""Ordinal numbers: with a written ending (5-й), before their noun (в 5 классе), and Roman (Пётр I)."""

from collections.abc import Mapping, Sequence

from morphgrid.languages.ru import cues
from morphgrid.languages.ru.agreement import Form, forms, governed, noun_after, partner
from morphgrid.languages.ru.numerals import CASES, GENDERS, cardinal, ordinal, roman
from morphgrid.languages.ru.tokens import DASHES, Numbers, Reading, Tokens
from morphgrid.languages.ru.years import read_period, year_case

CARDINAL_ENDINGS = ("х", "ух", "ех", "мя", "ти", "ми", "и", "ка", "та", "ста", "ью")
Agreement = tuple[str, str]
"""A case and a gender."""

_HEADINGS = cues.NUMBERED | {"книга", "письмо", "статья", "группа"}
_BEFORE_COLLECTIVE = frozenset({"нас", "вас", "их", "было", "будет", "стало", "осталось"})
_LONGEST_ENDING = 4
_LINKS = DASHES | {",", "и", "или", "по"}
_LONGEST_LIST = 6


def read_suffixed(tokens: Tokens, at: int, values: list[int], end: int) -> Numbers | None:
    """Read numbers that have their ending written at `end`: 5-й, 2-х."""
    suffix, value, nouns = tokens[end].key, values[-1], noun_after(tokens, end + 1)
    if not 0 < len(suffix) <= _LONGEST_ENDING or (tokens[end + 1].kind == "number" and tokens[end + 1].glued):
        return None
    counted = {noun.case for noun in nouns if noun.number == "plur" and "Pltm" not in noun.grammemes}
    # 2-х is двух, but 20-х is двадцатых. 3-м is трём only before a noun in that case.
    for case in ("gent", "ablt", "datv"):
        is_cardinal = suffix in CARDINAL_ENDINGS or (case in counted and case != "gent")
        if is_cardinal and value % 1000 and _ends(cardinal(value, case), suffix):
            return [cardinal(each, case) for each in values], Reading([], end + 1)
    words = {
        (case, gender): reading[-1]
        for gender in GENDERS
        for case in CASES
        if _ends(reading := ordinal(value, case, gender), suffix)
    }
    if not words:
        return None
    is_decade = value % 10 == 0 and value > 10 and not cues.is_among(tokens[end + 1].key, cues.MONTHS)
    is_plural = is_decade or tokens[end + 1].key in ("гг", "вв")
    (case, gender), sure = agreeing_form(tokens, at, end + 1, words, is_plural)
    if suffix == "х" and not is_plural:  # 5-х is often written for пяти
        is_adverb = tokens[at - 1].key in ("в", "во") and not nouns  # во 1-х
        sure = is_adverb or cues.is_among(tokens[end + 1].key, cues.NUMBERED)
    elif suffix == "х" and value < 1000:
        following = tokens[end + 1].key
        sure = not cues.is_among(following, cues.MEASURES) or following.startswith(("год", "гг"))
    elif suffix in ("е", "ое") and 1 < value < 10:  # 3-е детей and их было 3-е are трое
        is_of_several = any((noun.case, noun.number) == ("gent", "plur") for noun in nouns)
        sure &= not is_of_several and (bool(nouns) or tokens[at - 1].key not in _BEFORE_COLLECTIVE)
    if tokens[end + 1].key in ("г", "гг", "в", "вв", "кв"):  # the abbreviation is read in this case
        shown = year_case(tokens, at)
        case = shown if words.get((shown, gender)) == words[case, gender] else case
    tail = read_period(tokens, end + 1, case) or Reading([], end + 1)
    return [ordinal(each, case, gender) for each in values], tail.doubted(not sure)


def agreeing_form(
    tokens: Tokens, at: int, end: int, words: Mapping[Agreement, str], is_plural: bool = False
) -> tuple[Agreement, bool]:
    """Choose among the forms of the adjective written from `at` to `end`, and say whether that is sure.

    `is_plural` decides the number where no noun does.
    """
    start, last = _whole_list(tokens, at, end)
    nouns = noun_after(tokens, last)
    if (start, last) != (at, end) and not is_plural:  # в первой и второй ротах
        nouns = tuple(noun._replace(number="sing") for noun in nouns)
    end = last
    after = forms(tokens[end].key, "ADJF") + nouns
    if period := read_period(tokens, end, "nomn"):
        agreeing = {(case, "plur" if period.words[0] in ("годы", "века") else "masc") for case in CASES}
    else:
        agreeing = {form.agreement for form in after or forms(tokens[start - 1].key)}
    before = cues.word_class(tokens[start - 1].key)
    # Without a preposition: the genitive after a noun, and after a verb its object or стал пятым.
    usual = {"NOUN": ("gent",), "VERB": ("accs", "ablt")}.get(before, ("nomn",))
    candidates = list(words)
    for wanted in (
        [form for form in words if form[0] in governed(tokens, start)],
        agreeing,
        [form.agreement for form in forms(tokens[start - 1].key, "ADJF")],
        [form.agreement for form in nouns if form.lemma == nouns[0].lemma],
        [form for form in words if (form[1] == "plur") == is_plural],
    ):
        candidates = [form for form in candidates if form in wanted] or candidates
    likeliest = [form for form in candidates if form[0] in usual] or candidates
    if before == "VERB" or (period and not governed(tokens, start)):
        candidates = likeliest
    return likeliest[0], len({words[form] for form in candidates}) == 1


def read_before_noun(tokens: Tokens, at: int, values: list[int], end: int) -> Numbers | None:
    """Read ordinals before their noun: XIX века, XVIII–XIX вв., в 5 классе, the 5 of с 5 по 7 класс."""
    case, other = year_case(tokens, at), partner(tokens, at, end)
    if other is not None and other > at:
        nouns = noun_after(tokens, other + 1)
        if not nouns and not read_period(tokens, other + 1, case):
            return None
        gender = nouns[0].gender if nouns else "masc"
        return [ordinal(value, case, gender) for value in values], Reading([], end)
    if tail := read_period(tokens, end, case):
        return [ordinal(value, case) for value in values], tail
    nouns = tuple(noun for noun in noun_after(tokens, end) if noun.number == "sing" or len(values) > 1)
    if not nouns:
        return None
    noun = _likeliest([noun._replace(number="sing") for noun in nouns], (*governed(tokens, at), case))
    sure = noun.case in governed(tokens, at) or not governed(tokens, at)
    return [ordinal(value, *noun.agreement) for value in values], Reading([], end, sure=sure)


def read_after_noun(tokens: Tokens, at: int, value: int, previous: str) -> Reading | None:
    """Read a Roman numeral after `previous`, a name or a heading's word: Петра I, гл. V."""
    nouns = [noun for noun in forms(previous) if noun.number == "sing"]
    names = [noun for noun in nouns if "Name" in noun.grammemes and tokens[at - 1].text.istitle()]
    nouns = names or [noun for noun in nouns if noun.lemma in _HEADINGS and "inan" in noun.grammemes]
    if not nouns or (not names and is_numbered(tokens, at + 1)):
        return None
    # Александра I is an emperor's genitive more often than an empress.
    nouns.sort(key=lambda noun: noun.gender != "masc")
    noun = _likeliest(nouns, governed(tokens, at - 1))
    # The noun of a list is plural, though it looks like a genitive: тома I и II.
    is_list = tokens[at + 1].key in _LINKS and roman(tokens[at + 2].text) is not None
    is_list &= any(form.number == "plur" and form.lemma in _HEADINGS for form in forms(previous))
    return Reading(ordinal(value, *noun.agreement), at + 1, sure="Fixd" not in noun.grammemes and not is_list)


def is_numbered(tokens: Tokens, at: int) -> bool:
    """Return whether the word is a singular noun that is numbered more often than counted."""
    return any(noun.lemma in cues.NUMBERED and noun.number == "sing" for noun in forms(tokens[at].key))


def _whole_list(tokens: Tokens, start: int, end: int) -> tuple[int, int]:
    """Return the bounds of the ordinals that share a preposition and a noun: в 1-й, 2-й и 3-й роте."""
    for _ in range(_LONGEST_LIST):
        if tokens[end].key in _LINKS and tokens[end + 1].kind == "number" and tokens.hyphen_at(end + 2):
            end += 4
        is_link = tokens[start - 1].key in _LINKS - {"по"}
        if is_link and tokens[start - 4].kind == "number" and tokens.hyphen_at(start - 3):
            start -= 4
    return start, end


def _likeliest(nouns: Sequence[Form], cases: Sequence[str]) -> Form:
    return next((noun for case in cases for noun in nouns if noun.case == case), nouns[0])


def _ends(words: list[str], suffix: str) -> bool:
    return words[-1].replace("ё", "е").endswith(suffix)

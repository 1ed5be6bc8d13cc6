"""Years, and how they are told from quantities."""

from morphgrid.languages.ru import cues
from morphgrid.languages.ru.agreement import forms, governed, governor, inflect, partner
from morphgrid.languages.ru.numerals import cardinal, ordinal
from morphgrid.languages.ru.tokens import DASHES, Numbers, Reading, Tokens

YEARS = range(1000, 2101)
_MODERN = range(1700, 2036)
_PERIODS = {
    "г": ("год", "sing"), "гг": ("год", "plur"), "в": ("век", "sing"), "вв": ("век", "plur"),
    "кв": ("квартал", "sing"),
}  # fmt: skip
# Where a date takes another case than a quantity would: в мае, but в пять часов.
_DATE_CASES = {"в": "loct", "во": "loct"}
_OF_TIME = frozenset({"в", "во", "с", "со", "до", "по", "к", "после", "от", "между"})
_OF_AGE = frozenset({"возрасте", "старше", "младше", "моложе", "течение", "более", "менее", "около", "свыше"})
_SHORT_PARTS = frozenset({"кв", "пол", "нач", "сер", "кон"})
_SHORT_MONTHS = frozenset(month[:length] for month in cues.MONTHS for length in (3, 4) if len(month) > 4)


def names_year(tokens: Tokens, at: int) -> bool:
    """Return whether г., гг. or a form of год stands at `at`."""
    key = tokens[at].key
    return key in ("г", "гг") or (key != "лет" and any(noun.lemma == "год" for noun in forms(key)))


def read_named_years(tokens: Tokens, at: int, values: list[int], end: int) -> Numbers | None:
    """Read years before год or г.: 1812 году. Return None where years or grams are counted: 200 г муки."""
    key, case = tokens[end].key, year_case(tokens, at)
    nouns = [form for form in forms(key) if form.lemma == "год"]
    judge = _is_year_of_noun if nouns else _is_year_of_letter
    is_year = judge(tokens, at, values, end)
    if is_year is False:
        return None
    alone = len(values) == 1 and partner(tokens, at, end) is None and not _is_linked(tokens, at)
    is_plural = key == "гг" or (bool(nouns) and all(form.number == "plur" for form in nouns))
    gender = "plur" if is_plural and alone and values[0] % 10 == 0 else "masc"  # в 1990 гг. is a decade
    if nouns:
        cases = [form.case for form in nouns if len(values) > 1 or form.number == "sing"] or [nouns[0].case]
        sure = case in cases or not governed(tokens, at) or bool(set(cases) & set(governed(tokens, at)))
        case, tail = case if case in cases else cases[0], Reading([], end)
    elif tokens[end + 1].text == "." and (tokens[end + 2].text, tokens[end + 3].text) == ("р", "."):
        case, sure, tail = "gent", True, Reading(["года", "рождения"], end + 4)
    else:
        sure = not _is_linked(tokens, at) and tokens[at - 1].kind != "foreign"
        tail = read_period(tokens, end, case, dot_needed=False) or Reading([], end)
    return [ordinal(value, case, gender) for value in values], tail._replace(sure=sure and bool(is_year))


def read_bare_years(tokens: Tokens, at: int, values: list[int], end: int, counts: bool) -> Numbers | None:
    """Read a number from 1000 to 2100 that has no год after it. Return None if it is a quantity.

    `counts` says that the next word has the form of a noun that this number counts.
    """
    if values[0] not in YEARS or " " in tokens[at].text:
        return None
    is_year = _is_bare_year(tokens, at, values, end, counts)
    if is_year is False:
        return None
    if is_year is None and not _looks_like_year(values):
        case = (*governed(tokens, at), "nomn")[0]
        return [cardinal(value, case) for value in values], Reading([], end, sure=False)
    return [ordinal(value, year_case(tokens, at)) for value in values], Reading([], end, sure=bool(is_year))


def read_period(tokens: Tokens, at: int, case: str, dot_needed: bool = True) -> Reading | None:
    """Read the г., гг., в., вв. or кв. after an ordinal."""
    dot = tokens[at + 1].text == "."
    if tokens[at].key not in _PERIODS or (dot_needed and not dot and len(tokens[at].key) == 1):
        return None
    lemma, number = _PERIODS[tokens[at].key]
    word = inflect(lemma, case, number)
    special = {"годе": "годе" if tokens[at - 2].key in ("о", "об") else "году", "лет": "годов"}
    if lemma == "год" and number == "plur" and case in ("nomn", "accs"):
        word = "годы"
    return Reading([special.get(word, word)], at + 1 + dot)


def year_case(tokens: Tokens, at: int) -> str:
    """Return the case of a year or century: в 1812, к 1812, война 1812, в том же далёком 1812."""
    start = at
    while at - start < 3 and (
        tokens[start - 1].key == "же" or cues.word_class(tokens[start - 1].key) == "ADJF"
    ):
        start -= 1
    if cases := governed(tokens, start):
        return _DATE_CASES.get(governor(tokens, start), cases[0])
    before = tokens[at - 1]
    if before.key in DASHES | {"и", "или"} and tokens[at - 2].kind == "number":
        return "gent" if cues.is_among(tokens[at - 3].key, cues.MONTHS) else "nomn"
    if before.key == "году":  # в году 1812
        return _DATE_CASES.get(tokens[at - 2].key, "datv")
    if before.key == "год":
        return "nomn"
    follows_noun = forms(before.key) or (before.glued and before.text in ("»", "”", '"', "'"))
    follows_noun = follows_noun or (before.text == "." and tokens[at - 2].key in _SHORT_PARTS)
    return "gent" if follows_noun or _follows_month(tokens, at) else "nomn"


def _is_year_of_noun(tokens: Tokens, at: int, values: list[int], end: int) -> bool | None:
    """Return whether a number before a form of год is a year (1812 года), or None if it may be either."""
    value, key = values[-1], tokens[end].key
    if values[0] >= 200 or _follows_month(tokens, at) or _follows_part(tokens, at):
        return True
    last = 0 if 11 <= value % 100 <= 14 else value % 10
    if key == "года" and last == 1:  # до одного года, but до двадцать первого года
        return False if value == 1 or governor(tokens, at) in _OF_AGE else None
    if key == "года" and last in (2, 3, 4):  # два года, but с девяносто второго года
        return None if governed(tokens, at)[:1] == ("gent",) else False
    if last == 1 and key in ("году", "годом") and governor(tokens, at) not in _DATE_CASES:
        return False if value == 1 else None
    return not ((key == "год" and last == 1) or key in ("годам", "годами"))


def _is_year_of_letter(tokens: Tokens, at: int, values: list[int], end: int) -> bool | None:
    """Return whether a number before г is a year and not grams, or None if it may be either."""
    dot = tokens[end + 1].text == "."
    after = tokens[end + 1 + dot]
    is_of_era = after.key == "н" or (after.key == "до" and tokens[end + 2 + dot].key == "н")
    if tokens[end].key == "гг" or is_of_era or _follows_month(tokens, at) or _follows_part(tokens, at):
        return True
    if values[0] in YEARS and values[-1] % 50:
        return True
    if dot and governor(tokens, at) in ("в", "к") and not forms(after.text):
        return True
    of_what = after.text.islower() and any(form.case == "gent" for form in forms(after.key))
    if values[0] in _MODERN:
        return None if of_what and not governed(tokens, at) else True
    if not dot or of_what or cues.speaks_of_amount(tokens, at):
        return None if governor(tokens, at) in ("в", "к") and not of_what else False
    return True if governor(tokens, at) in _OF_TIME and values[-1] % 50 and values[0] > 100 else None


def _is_bare_year(tokens: Tokens, at: int, values: list[int], end: int, counts: bool) -> bool | None:
    """Return whether a number without год is a year and not a quantity, or None if it may be either."""
    preposition, measures = governor(tokens, at), counts and cues.is_among(tokens[end].key, cues.MEASURES)
    if _follows_month(tokens, at) or _follows_part(tokens, at) or tokens[at - 1].key in ("год", "году"):
        if tokens[at - 2].kind == "number" and tokens[at - 1].key in ("год", "году"):
            return False if counts else None  # в 2010 году 1500 человек
        return None if measures or (counts and not _looks_like_year(values)) else True
    other = partner(tokens, at, end)
    if other is not None and "по" in (preposition, tokens[end].key) and not measures:  # с 1870 по 1876
        return True
    if measures or (counts and not (preposition in _OF_TIME and _looks_like_year(values))):
        return False
    if other is not None:
        if names_year(tokens, other + 1) or cues.is_among(tokens[other + 1].key, cues.MONTHS):
            return True
        text = tokens[other].text
        if not text.isdecimal() or len(text) != 4 or int(text) not in YEARS:
            return False
        if other > at and _is_measured(tokens, other + 1):
            return False
        values = [*values, int(text)]
    of_amount, is_round = cues.speaks_of_amount(tokens, at), all(value % 50 == 0 for value in values)
    if preposition in _DATE_CASES and not of_amount and (not is_round or values == [2000]):
        return True
    if preposition in _OF_TIME:
        if is_round:
            return False if of_amount and preposition not in _DATE_CASES else None
        if of_amount and preposition not in ("в", "к", "после"):
            return None
        return True if _looks_like_year(values) or values[0] % 10 else None
    if preposition in _OF_AGE - {"около", "течение"} or preposition in ("больше", "меньше"):
        return False
    follows_verb = cues.word_class(tokens[at - 1].key) in ("VERB", "NPRO", "ADVB")  # дай мне 2000
    if is_round and (preposition in ("за", "на") or of_amount or follows_verb):
        return False
    if is_round and values[0] < _MODERN.start and preposition != "около":
        return False
    return True if len(values) > 1 and _looks_like_year(values) and forms(tokens[at - 1].key) else None


def _looks_like_year(values: list[int]) -> bool:
    return any(value in _MODERN and value % 50 for value in values) or values == [1950]


def _is_measured(tokens: Tokens, at: int) -> bool:
    word = tokens[at]
    is_short = word.kind == "word" and len(word.key) <= 4 and cues.word_class(word.key) in ("", "NOUN")
    is_counted = cues.is_nominal(word.key) and any(form.case == "gent" for form in forms(word.key))
    return word.kind == "symbol" or is_short or is_counted


def _follows_month(tokens: Tokens, at: int) -> bool:
    """Return whether a month precedes, even if shortened or in brackets: 26 марта (5 апреля) 1656."""
    if tokens[at - 1].text == ".":
        return tokens[at - 2].key in _SHORT_MONTHS
    after_comma = tokens[at - 1].text == "," and len(tokens[at].text) == 4 and not forms(tokens[at + 1].key)
    return cues.is_among(tokens[at - 1 - (tokens[at - 1].text == ")" or after_comma)].key, cues.MONTHS)


def _follows_part(tokens: Tokens, at: int) -> bool:
    return tokens[at - 1].key != "лет" and cues.is_among(tokens[at - 1].key, cues.PARTS_OF_PERIOD)


def _is_linked(tokens: Tokens, at: int) -> bool:
    """Return whether the year continues a list whose first member has the preposition: в 1990 г. и 1995 г."""
    return tokens[at - 1].key in ("и", "или") or (tokens[at - 1].text == "," and tokens[at - 3].key == "г")

"""Dates, years and times of day."""

import re

from morphgrid.languages.ru.agreement import forms, governed, inflect
from morphgrid.languages.ru.numerals import cardinal, ordinal
from morphgrid.languages.ru.tokens import DASHES, Numbers, Reading, Tokens

MONTHS = (
    "января", "февраля", "марта", "апреля", "мая", "июня", "июля", "августа", "сентября", "октября",
    "ноября", "декабря",
)  # fmt: skip
_SHORT_MONTHS = {month[:length]: month for month in MONTHS for length in (3, 4) if len(month) > 5} | {
    "нояб": "ноября"
}
YEARS = range(1000, 2101)
_DATE = re.compile(r"(0?[1-9]|[12]\d|3[01])[./](0?[1-9]|1[0-2])[./]([12]\d{3}|\d\d)")
_TIME = re.compile(r"([01]?\d|2[0-4])([:.])([0-5]\d)")
_PERIODS = {"г": ("год", "sing"), "гг": ("год", "plur"), "в": ("век", "sing"), "вв": ("век", "plur")}
# Where a date takes another case than a quantity would: в мае, but в пять часов.
_DATE_CASES = {"в": "loct", "во": "loct"}


def read_date(tokens: Tokens, at: int) -> Reading | None:
    """09.05.1945"""
    if not (match := _DATE.fullmatch(tokens[at].text)):
        return None
    day, month, year = map(int, match.groups())
    words = [*ordinal(day, _day_case(tokens, at), "neut"), MONTHS[month - 1], *ordinal(year, "gent"), "года"]
    end = at + 1 + (tokens[at + 1].key in ("г", "года"))
    return Reading(words, end + (tokens[end - 1].key == "г" and tokens[end].text == "."))


def read_time(tokens: Tokens, at: int) -> Reading | None:
    """10:05, and 10.05 after a preposition."""
    match = _TIME.fullmatch(tokens[at].text)
    if not match or (match[2] == "." and tokens[at - 1].key not in ("в", "до", "с", "к", "после")):
        return None
    case = (*governed(tokens, at), "nomn")[0]
    zero = ["ноль"] if match[3][0] == "0" else []
    minutes = int(match[3])
    return Reading(
        cardinal(int(match[1]), case) + zero + cardinal(minutes, case if minutes else "nomn", "femn"), at + 1
    )


def read_days(tokens: Tokens, at: int, values: list[int], end: int) -> Numbers | None:
    """Each number's words and what follows them, for 5–7 мая and for the 5 of с 5 по 7 мая."""
    if not all(1 <= value <= 31 for value in values):
        return None
    month_at = end + 2 if tokens[end].key in ("по", "до", "на") and tokens[end + 1].kind == "number" else end
    key = tokens[month_at].key
    short = key in _SHORT_MONTHS and tokens[month_at + 1].text == "."
    if key not in MONTHS and key != "числа" and not short:
        return None
    days = [ordinal(value, _day_case(tokens, at), "neut") for value in values]
    if short and month_at == end:
        return days, Reading([_SHORT_MONTHS[key]], end + 2)
    return days, Reading([], end)


def read_years(tokens: Tokens, at: int, values: list[int], end: int) -> Numbers | None:
    """Each number's words and what follows them, for 1812 году, 1941–1945 гг. and в 1905."""
    value, case = values[-1], year_case(tokens, at)
    looks_like_year = values[0] in YEARS
    noun = [form for form in forms(tokens[end].key) if form.lemma == "год" and tokens[end].key != "лет"]
    tail = Reading([], end)
    if noun:
        counts = {"год": (1,), "года": (2, 3, 4), "годам": range(10), "годами": range(10)}
        is_count = value % 10 in counts.get(tokens[end].key, ()) and not 11 <= value % 100 <= 14
        if is_count and not looks_like_year and value < 200 and tokens[at - 1].key not in MONTHS:
            return None
        cases = [form.case for form in noun if len(values) > 1 or form.number == "sing"] or [noun[0].case]
        case = case if case in cases else cases[0]
    elif tokens[end].key in ("г", "гг"):
        weighs = tokens[end + 1].text != "." or (
            tokens[end + 2].text.islower() and forms(tokens[end + 2].key)
        )
        if tokens[end].key == "г" and weighs and (value % 500 == 0 or not looks_like_year):
            return None  # 200 г. муки
        tail = read_period(tokens, end, case, dot_needed=False) or tail
    elif not looks_like_year or (not governed(tokens, at) and value % 100 == 0):
        return None
    return [ordinal(value, case) for value in values], tail


def read_period(tokens: Tokens, at: int, case: str, dot_needed: bool = True) -> Reading | None:
    """The г., гг., в. or вв. after an ordinal."""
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
    """The case of a year or century: в 1812, к 1812, война 1812."""
    before = tokens[at - 1]
    if cases := governed(tokens, at):
        return _DATE_CASES.get(before.key, cases[0])
    if before.key in DASHES | {"и", "или"} and tokens[at - 2].kind == "number":
        return "gent" if tokens[at - 3].key in MONTHS else "nomn"
    follows_noun = forms(before.key) or (before.glued and before.text in ("»", "”", '"', "'"))
    return "gent" if follows_noun or tokens[at - 2].key in _SHORT_MONTHS else "nomn"


def _day_case(tokens: Tokens, at: int) -> str:
    return (*governed(tokens, at), "gent")[0]

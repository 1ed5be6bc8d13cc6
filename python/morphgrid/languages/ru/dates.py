"""Dates and times of day."""

import re

from morphgrid.languages.cleaning import GAP
from morphgrid.languages.ru import cues
from morphgrid.languages.ru.agreement import governed, governor, partner
from morphgrid.languages.ru.numerals import cardinal, ordinal
from morphgrid.languages.ru.tokens import DASHES, Numbers, Reading, Tokens
from morphgrid.languages.ru.units import parse_units

MONTHS = (
    "января", "февраля", "марта", "апреля", "мая", "июня", "июля", "августа", "сентября", "октября",
    "ноября", "декабря",
)  # fmt: skip
TIMES_OF_DAY = ("утра", "дня", "вечера", "ночи")
_SHORT_MONTHS = {month[:length]: month for month in MONTHS for length in (3, 4) if len(month) > 5} | {
    "нояб": "ноября"
}
_DATE = re.compile(r"(0?[1-9]|[12]\d|3[01])[./](0?[1-9]|1[0-2])[./]([12]\d{3}|\d\d)")
_SHORT_DATE = re.compile(r"(0?[1-9]|[12]\d|3[01])\.(0[1-9]|1[0-2])")
_TIME = re.compile(r"([01]?\d|2[0-4])[:.]([0-5]\d)")
_BEFORE_TIME = frozenset({"в", "до", "с", "со", "к", "после", "на", "около", "между"})
_BEFORE_DATE = frozenset({"до", "с", "со", "к", "после", "на", "по", "от"})


def read_date(tokens: Tokens, at: int) -> Reading | None:
    """Read a full date such as 09.05.1945, if this is one."""
    if not (match := _DATE.fullmatch(tokens[at].text)):
        return None
    day, month, year = map(int, match.groups())
    words = [*ordinal(day, _day_case(tokens, at), "neut"), MONTHS[month - 1], *ordinal(year, "gent"), "года"]
    end = at + 1 + (tokens[at + 1].key in ("г", "года"))
    # 2.1.10 is more likely a version or a section.
    sure = len(match[3]) == 4 or (len(match[2]) == 2 and year > 0) or end > at + 1
    return Reading(words, end + (tokens[end - 1].key == "г" and tokens[end].text == "."), sure=sure)


def read_time_or_day(tokens: Tokens, at: int) -> Reading | None:
    """Read a time such as 10:05 or 18.30, or a day such as 14.03, unless it measures something."""
    text, after = tokens[at].text, tokens[at + 1].key
    time, day = _TIME.fullmatch(text), _SHORT_DATE.fullmatch(text)
    if time and ":" in text:
        return _read_time(tokens, at, time)
    if time and after in (*TIMES_OF_DAY, "мск", "часов"):
        return _read_time(tokens, at, time)
    other = _other_end(tokens, at)
    last = max(at, other or 0)
    if not (time or day) or parse_units(tokens, last + 1).lemmas or cues.is_among(after, cues.MEASURES):
        return None
    preposition = governor(tokens, at)
    if time and day:
        # Both ends of a range are of one kind. Otherwise a time has a preposition, and round minutes.
        other_text = tokens[other].text if other is not None else text
        if preposition == "в" or not _SHORT_DATE.fullmatch(other_text):
            day = None
        elif int(time[2]) % 5 or preposition not in _BEFORE_TIME or not _TIME.fullmatch(other_text):
            time = None
    is_padded = text[0] == "0" and text[1] != "."
    may_be_amount = cues.speaks_of_amount(tokens, at) and not is_padded
    if day:
        is_governed = preposition in _BEFORE_DATE or cues.word_class(tokens[at - 1].key) == "VERB"
        sure = not time and not may_be_amount and (is_governed or is_padded or other is not None)
        words = [*ordinal(int(day[1]), _day_case(tokens, at), "neut"), MONTHS[int(day[2]) - 1]]
        return None if may_be_amount else Reading(words, at + 1, sure=sure)
    if time and (preposition in _BEFORE_TIME or other is not None or is_padded):
        is_round = int(time[2]) % 5 == 0 or preposition == "в" or is_padded
        return _read_time(tokens, at, time).doubted(not is_round or (may_be_amount and preposition != "в"))
    return None


def read_days(tokens: Tokens, at: int, values: list[int], end: int) -> Numbers | None:
    """Read the numbers as days if a month follows, as in 5–7 мая, or for the 5 of с 5 по 7 мая."""
    if not all(1 <= value <= 31 for value in values):
        return None
    month_at = end + 2 if tokens[end].key in ("по", "до", "на") and tokens[end + 1].kind == "number" else end
    if tokens[end].text == "(" and tokens[end + 1].kind == "number" and tokens[end + 2].text == ")":
        month_at = end + 3  # 8 (20) октября, by two calendars
    month_at += tokens[end].text == GAP  # the same, once the brackets are left out
    key = tokens[month_at].key
    short = key in _SHORT_MONTHS and tokens[month_at + 1].text == "."
    if key not in MONTHS and key != "числа" and not short:
        return None
    days = [ordinal(value, _day_case(tokens, at), "neut") for value in values]
    if short and month_at == end:
        return days, Reading([_SHORT_MONTHS[key]], end + 2)
    # Сегодня пятое мая, but сегодня пятого мая открылась выставка.
    return days, Reading([], end, sure=tokens[at - 1].key not in ("сегодня", "завтра"))


def read_day_after_month(
    tokens: Tokens, at: int, values: list[int], end: int, counts: bool
) -> Numbers | None:
    """Read a day after its month: ноября 12 дня. `counts` says that a counted noun seems to follow."""
    before = tokens[at - 2]
    # The month may belong to what stands before it: 5 ноября 12, в конце ноября 12.
    is_taken = before.kind == "number" or (before.key != "года" and cues.is_nominal(before.key))
    if tokens[at - 1].key not in MONTHS or is_taken or governed(tokens, at - 1):
        return None
    if not all(1 <= value <= 31 for value in values) or (counts and tokens[end].key != "дня"):
        return None
    return [ordinal(value, "gent") for value in values], Reading([], end)


def _read_time(tokens: Tokens, at: int, time: re.Match[str]) -> Reading:
    case, hour, minutes = (*governed(tokens, at), "nomn")[0], int(time[1]), int(time[2])
    words = cardinal(hour, case)
    if hour == 1 and governed(tokens, at):
        words = [{"gent": "часа", "datv": "часу", "ablt": "часом", "loct": "часе"}.get(case, "час")]
    words += ["ноль"] * (minutes < 10) + cardinal(minutes, case if minutes else "nomn", "femn")
    return Reading(words, at + 1)


def _other_end(tokens: Tokens, at: int) -> int | None:
    """Return the position of the other time or day of a range: 10.00–14.00, с 10.05 по 15.05."""
    ends = [at + 2 * step for step in (1, -1) if tokens[at + step].text in DASHES]
    for other in (*ends, partner(tokens, at, at + 1)):
        if other is not None and any(kind.fullmatch(tokens[other].text) for kind in (_TIME, _SHORT_DATE)):
            return other
    return None


def _day_case(tokens: Tokens, at: int) -> str:
    return (*governed(tokens, at), "gent")[0]

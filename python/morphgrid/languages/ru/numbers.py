"""Decides what kind of number stands in a text, and reads it."""

import re

from morphgrid.languages.ru.agreement import forms, governed, quantity_cases
from morphgrid.languages.ru.dates import YEARS, read_date, read_days, read_time, read_years
from morphgrid.languages.ru.numerals import cardinal, roman
from morphgrid.languages.ru.ordinals import is_numbered, read_after_noun, read_before_noun, read_suffixed
from morphgrid.languages.ru.quantities import CURRENCIES, Amount, parse_amount, read_fraction, read_quantity
from morphgrid.languages.ru.tokens import DASHES, Numbers, Reading, Tokens

_CONJUNCTIONS = ("и", "или")
# A number after one of these names it and counts nothing: номер семнадцать.
_LABELS = frozenset({"номер", "параграф", "страница", "строка", "статья", "пункт", "рисунок", "таблица"})
_CENTURY = ("век", "века", "веку", "веком", "веке")
_SCORE = re.compile(r"(\d\d?):(\d\d?)")
_SIGNS = {"+": "плюс", "−": "минус", "±": "плюс минус", "=": "равно", "×": "на"}


def read_number(tokens: Tokens, at: int, said: str) -> Reading | None:
    """The number that starts at `at`, with its sign and units. `said` is the word read before it."""
    token = tokens[at]
    if token.kind != "number":
        return _read_sign(tokens, at) if tokens[at + 1].kind == "number" else None
    if reading := read_date(tokens, at):
        return reading
    if _is_code(tokens, at):
        return None
    amounts, link, end = _amounts(tokens, at)
    found = _read_amounts(tokens, at, amounts, end, said) if amounts else None
    if (":" in token.text or not found) and (reading := read_time(tokens, at)):
        return reading
    if score := _SCORE.fullmatch(token.text):
        return Reading(cardinal(int(score[1])) + cardinal(int(score[2])), at + 1)
    if not amounts or (_has_letters(tokens, end) and not found):
        return None
    # Only a preposition shows the case of a number that counts nothing.
    case = quantity_cases(tokens, at)[0] if governed(tokens, at) else "nomn"
    if tokens[at - 1].key == "в" and tokens[end].key == "от":  # верстах в десяти от города
        case = "loct"
    return _join(found or ([amount.words(case, "masc") for amount in amounts], Reading([], end)), link)


def read_roman(tokens: Tokens, at: int, said: str) -> Reading | None:
    value = roman(tokens[at].text)
    if value is None or (tokens[at - 1].kind == "foreign" and not roman(tokens[at - 1].text)):
        return None
    if tokens[at].text == "Х" and tokens[at + 1].key not in _CENTURY:
        return None  # an initial
    if reading := read_after_noun(tokens, at, value, said):
        return reading
    values, link, end = [value], "", at + 1
    if tokens[end].key in DASHES | set(_CONJUNCTIONS) and (second := roman(tokens[end + 1].text)):
        values, link, end = [value, second], tokens[end].spelling, end + 2
    if not said and tokens[end].text[:1].isupper() and not forms(tokens[end].key, "ADJF"):
        return None  # a chapter's number before its first word
    found = read_before_noun(tokens, at, values, end)
    return _join(found, link) if found else None


def _read_amounts(tokens: Tokens, at: int, amounts: list[Amount], end: int, said: str) -> Numbers | None:
    values = [amount.whole for amount in amounts]
    if any(amount.denominator for amount in amounts):
        return read_quantity(tokens, at, amounts, end)
    if _has_letters(tokens, end):
        return _read_with_letters(tokens, at, amounts, end)
    is_model = tokens.hyphen_at(at - 1) and tokens[at - 2].kind == "word"  # Ту-154
    if is_model or tokens[at - 1].text in ("№", "§"):
        return None
    if found := read_days(tokens, at, values, end):
        return found
    if any(noun.lemma in _LABELS for noun in forms(said)) and not governed(tokens, at):
        return None
    if _names_year(tokens, end):
        return read_years(tokens, at, values, end) or read_quantity(tokens, at, amounts, end)
    numbered = is_numbered(tokens, end) and (values[-1] == 1 or "gent" in governed(tokens, at))
    numbered |= tokens[end].key in _CENTURY and 4 < values[-1] <= 21
    if values[0] in YEARS and tokens[end].text.istitle():  # в 1812 Наполеона: a name is not counted
        return read_years(tokens, at, values, end)
    may_be_fraction = not is_numbered(tokens, end + 1)  # 2 десятых класса
    return (
        (read_before_noun(tokens, at, values, end) if numbered else None)
        or (read_fraction(tokens, at, values, end) if may_be_fraction else None)
        or read_quantity(tokens, at, amounts, end)
        or (read_years(tokens, at, values, end) if " " not in tokens[at].text else None)
        or (read_before_noun(tokens, at, values, end) if _may_number(tokens, values, end) else None)
    )


def _read_with_letters(tokens: Tokens, at: int, amounts: list[Amount], end: int) -> Numbers | None:
    values = [amount.whole for amount in amounts]
    if tokens.hyphen_at(end):
        return read_suffixed(tokens, at, values, end + 1)
    years = read_years(tokens, at, values, end) if _names_year(tokens, end) else None
    # Without a hyphen, 5м is metres rather than пятом.
    return years or read_quantity(tokens, at, amounts, end) or read_suffixed(tokens, at, values, end)


def _names_year(tokens: Tokens, at: int) -> bool:
    key = tokens[at].key
    return key in ("г", "гг") or (key != "лет" and any(noun.lemma == "год" for noun in forms(key)))


def _may_number(tokens: Tokens, values: list[int], end: int) -> bool:
    return 0 < values[-1] < 1000 and (tokens[end].text.islower() or bool(forms(tokens[end].key, "ADJF")))


def _amounts(tokens: Tokens, at: int) -> tuple[list[Amount], str, int]:
    """One amount, or two that share a noun (5–6 лет, 2 или 3 дня), the word between them, and their end."""
    if not (first := parse_amount(tokens, at)):
        return [], "", at
    amount, end = first
    linked = tokens[end].key in DASHES or tokens[end].key in _CONJUNCTIONS
    second = parse_amount(tokens, end + 1) if linked else None
    # In 1941–45 the second year is short; in 5 мая 1812 – 7 июня the two do not belong together.
    if second and (second[0] > amount or (tokens[end].glued and tokens[end + 1].glued)):
        return [amount, second[0]], tokens[end].spelling, second[1]
    return [amount], "", end


def _read_sign(tokens: Tokens, at: int) -> Reading | None:
    sign, before = tokens[at].text, tokens[at - 1]
    if sign in CURRENCIES:
        amounts, link, end = _amounts(tokens, at + 1)
        found = read_quantity(tokens, at, amounts, end, CURRENCIES[sign]) if amounts else None
        return _join(found, link) if found else None
    starts_number = tokens[at + 1].glued and not tokens[at].glued
    if sign in DASHES and starts_number and (governed(tokens, at) or tokens[at + 2].text in ("°", "℃")):
        return Reading(["минус"], at + 1)
    if sign in _SIGNS and (before.kind == "number" or starts_number):
        return Reading(_SIGNS[sign].split(), at + 1)
    return None


def _is_code(tokens: Tokens, at: int) -> bool:
    """Three numbers joined by hyphens are no range: 555-35-35."""
    return all(tokens.hyphen_at(at + step) and tokens[at + step + 1].kind == "number" for step in (1, 3))


def _has_letters(tokens: Tokens, end: int) -> bool:
    letters = tokens[end + tokens.hyphen_at(end)]
    return letters.glued and letters.kind in ("word", "foreign")


def _join(found: Numbers, link: str) -> Reading:
    (first, *rest), tail = found
    return tail._replace(words=first + link.split() + [word for words in rest for word in words] + tail.words)

"""Deciding what kind of number stands in a text, and reading it."""

import re

from morphgrid.languages.ru import cues, dates
from morphgrid.languages.ru.agreement import forms, governed, governor, noun_after, partner
from morphgrid.languages.ru.bare import read_bare
from morphgrid.languages.ru.compounds import read_compound
from morphgrid.languages.ru.dates import MONTHS, TIMES_OF_DAY
from morphgrid.languages.ru.dictionary import analyses
from morphgrid.languages.ru.numerals import cardinal, roman
from morphgrid.languages.ru.ordinals import is_numbered, read_after_noun, read_before_noun, read_suffixed
from morphgrid.languages.ru.quantities import Amount, parse_amount, read_counted, read_fraction, read_measured
from morphgrid.languages.ru.signs import read_sign
from morphgrid.languages.ru.tokens import DASHES, Numbers, Reading, Tokens, doubted
from morphgrid.languages.ru.units import CURRENCIES
from morphgrid.languages.ru.years import YEARS, names_year, read_bare_years, read_named_years
from morphgrid.languages.word_lists import word_set

_CONJUNCTIONS = ("и", "или")
_CENTURY = ("век", "века", "веку", "веком", "веке")
_SCORE = re.compile(r"(\d\d?):(\d\d?)")
_LONGEST_LIST = 12
# These are not words, so they are taken for endings even after a space: 15 го, 90 х.
_ENDINGS = word_set("го ого му ому й ый ий ая ое ые е х ых ти ми")
_BEFORE_M = {(case, gender) for case in ("ablt", "loct") for gender in ("masc", "neut")} | {("datv", "plur")}
_APPROXIMATE = word_set("около более менее свыше больше меньше порядка")


def read_number(tokens: Tokens, at: int, previous: str) -> Reading | None:
    """Read the number that starts at `at`, with its sign and units. `previous` is the word before it."""
    token = tokens[at]
    if token.kind != "number":
        return _read_signed(tokens, at) if tokens[at + 1].kind == "number" else None
    if reading := dates.read_date(tokens, at) or dates.read_time_or_day(tokens, at):
        return reading
    if _is_code(tokens, at):
        return None
    if score := _SCORE.fullmatch(token.text):
        is_ratio = governor(tokens, at) in ("от", "до", "в")
        return Reading(cardinal(int(score[1])) + cardinal(int(score[2])), at + 1, sure=not is_ratio)
    amounts, links, end = _amounts(tokens, at)
    if not amounts:
        return None
    found = _read_amounts(tokens, at, amounts, end, previous)
    if not found and _has_letters(tokens, end):
        return None
    return _join(found or read_bare(tokens, at, amounts, end, previous), links)


def read_roman(tokens: Tokens, at: int, previous: str) -> Reading | None:
    """Read the Roman numeral at `at`, if a name, a noun or an ending shows its form."""
    value, before = roman(tokens[at].text), tokens[at - 1]
    if value is None or (before.kind == "foreign" and not roman(before.text)):
        return None
    if tokens[at].text == "Х" and tokens[at + 1].key not in _CENTURY:
        return None  # an initial
    if tokens.hyphen_at(at + 1) and tokens[at + 2].kind == "word" and not roman(tokens[at + 2].text):
        found = read_suffixed(tokens, at, [value], at + 2)
        return _join(found, []) if found else None
    if reading := read_after_noun(tokens, at, value, previous):
        return reading
    values, links, end = [value], [], at + 1
    while tokens[end].key in DASHES | {",", *_CONJUNCTIONS} and (further := roman(tokens[end + 1].text)):
        if len(values) == _LONGEST_LIST:
            return None
        values.append(further)
        links.append(tokens[end].spelling)
        end += 2
    if not previous and tokens[end].text[:1].isupper() and not forms(tokens[end].key, "ADJF"):
        return None  # a chapter's number before its first word
    found = read_before_noun(tokens, at, values, end)
    after_name = before.text.istitle() and before.kind == "word" and not analyses(before.key)
    return _join(found, links).doubted(after_name and not is_numbered(tokens, end)) if found else None


def _read_amounts(tokens: Tokens, at: int, amounts: list[Amount], end: int, previous: str) -> Numbers | None:
    """Read amounts by the first rule that fits the words around them. Return None if no rule does."""
    values = [amount.whole for amount in amounts]
    if found := read_compound(tokens, at, amounts, end):
        return found
    if any(amount.denominator for amount in amounts):
        return read_measured(tokens, at, amounts, end) or read_counted(tokens, at, amounts, end)
    if tokens.hyphen_at(end):
        return read_suffixed(tokens, at, values, end + 1) if _has_letters(tokens, end) else None
    if _is_ending(tokens, at, end) and (found := read_suffixed(tokens, at, values, end)):
        return found
    is_model = tokens.hyphen_at(at - 1) and tokens[at - 2].kind == "word"  # Ту-154
    if is_model or tokens[at - 1].text in ("№", "§", "No"):
        return [cardinal(value) for value in values], Reading([], end, sure=not _has_letters(tokens, end))
    if found := dates.read_days(tokens, at, values, end):
        return found
    if names_year(tokens, end) and (found := read_named_years(tokens, at, values, end)):
        return found
    if found := read_measured(tokens, at, amounts, end):
        return found
    if _has_letters(tokens, end) and len(tokens[end].key) < 3:
        return None
    if not governed(tokens, at) and cues.is_among(previous, cues.LABELS):
        return read_counted(tokens, at, amounts, end) if values[-1] % 10 == 2 else None
    if tokens[end].key in TIMES_OF_DAY and values[-1] <= 12 and governor(tokens, at) not in ("", "за", "на"):
        return None
    counted = read_fraction(tokens, at, values, end) if not is_numbered(tokens, end + 1) else None
    counted = counted or read_counted(tokens, at, amounts, end)
    is_counting = bool(counted and counted[1].sure)
    counts = is_counting and tokens[end].text.islower() and cues.is_nominal(tokens[end].key)
    return (
        dates.read_day_after_month(tokens, at, values, end, counts)
        or read_bare_years(tokens, at, values, end, counts)
        or _counted_or_numbered(tokens, at, values, end, counted, previous)
    )


def _counted_or_numbered(
    tokens: Tokens, at: int, values: list[int], end: int, counted: Numbers | None, previous: str
) -> Numbers | None:
    """Choose between a cardinal (два класса) and an ordinal (второго класса).

    `counted` is the reading as a cardinal, or None if the noun's form rules that out.
    """
    cases, value, other = governed(tokens, at), values[-1], partner(tokens, at, end)
    if other is not None and other > at:
        is_numbering = tokens[end].key == "по" or is_numbered(tokens, other + 1)
        is_singular = any(noun.number == "sing" for noun in noun_after(tokens, other + 1))
        return read_before_noun(tokens, at, values, end) if is_numbering and is_singular else None
    is_address = not cases and cues.is_among(previous, cues.ADDRESSES)
    if is_address and tokens[end + 1].kind == "number":  # дом 21 квартира 3
        return None
    if counted and tokens[end - 2].key == "и" and not cues.is_among(tokens[end].key, cues.MEASURES):
        counted = doubted(counted, len(values) > 1 and value < 100)  # постановка 1 и 4 пальцев
    may_number = 0 < value < 1000 and (tokens[end].text.islower() or forms(tokens[end].key, "ADJF"))
    numbered = read_before_noun(tokens, at, values, end) if may_number else None
    if not numbered:
        return counted
    nouns = [noun for noun in noun_after(tokens, end) if noun.number == "sing" or len(values) > 1]
    if not nouns:  # 5 в., 3 кв.
        return doubted(numbered, tokens[end].key == "кв" and (value > 4 or tokens[end + 2].kind != "number"))
    is_usually_numbered = any(noun.lemma in cues.NUMBERED for noun in nouns)
    is_measure = any(
        noun.lemma in cues.MEASURES and noun.case in ("nomn", "gent") and "gen2" not in noun.grammemes
        for noun in nouns
    )
    after_noun = not cases and cues.word_class(previous) == "NOUN"
    is_genitive = any(noun.case == "gent" for noun in nouns)
    if not counted:
        if is_address and not is_genitive:  # в квартире 14 сосед делает ремонт
            return None
        is_loose = after_noun and not is_genitive and not is_usually_numbered
        is_misplaced = tokens[at - 1].kind == "foreign" or not cues.is_nominal(tokens[end].key)
        return doubted(numbered, is_measure or is_loose or is_misplaced)
    fits = numbered[1].sure and any(noun.case in cases for noun in nouns)
    if is_measure or governor(tokens, at) in _APPROXIMATE:
        return counted
    if any((noun.case, noun.number) == ("gent", "plur") for noun in noun_after(tokens, end)) and value > 4:
        return doubted(counted, is_usually_numbered and len(values) > 1)  # 5–6 классов
    if fits and not counted[1].sure:  # из 3 подъезда
        return doubted(numbered, len(values) > 1 and not is_usually_numbered)
    if not is_usually_numbered:  # на 2 линии, в 1 матче
        return doubted(counted, (fits and (value == 1 or value % 10 != 1)) and len(values) == 1)
    if value == 1 or (tokens[end].key == "место" and value % 10 == 1):
        return numbered
    if fits and (value % 10 == 1 or "gent" in cases or nouns[0].number == "plur"):
        return numbered
    if tokens[end].key in _CENTURY and (value == 21 or cues.is_among(previous, cues.PARTS_OF_PERIOD)):
        return numbered
    if after_noun and is_genitive:  # ученик 3 класса, but в книге 3 главы
        return doubted(numbered, bool(governed(tokens, at - 1)))
    return doubted(counted, fits or value % 10 == 1)


def _is_ending(tokens: Tokens, at: int, end: int) -> bool:
    """Return whether the letters at `end`, which follow no hyphen, are an ending and not a unit."""
    key = tokens[end].key
    if key == "х" and tokens[end + 1].kind == "number":  # 2 х 3
        return False
    if key in ("м", "ом"):  # в 9м классе, but 9м ткани
        after = noun_after(tokens, end + 1)
        is_year = tokens[at].text.isdecimal() and len(tokens[at].text) == 4 and governor(tokens, at) == "в"
        if any(noun.lemma in cues.PROPERTIES for noun in after):  # 9м высотой
            return False
        is_counted = any(noun.case == "gent" and "gen2" not in noun.grammemes for noun in after)
        agrees = any(noun.agreement in _BEFORE_M for noun in after) and not is_counted
        is_ending = key == "ом" or (is_year and tokens[end + 1].key not in ("от", "к"))
        return agrees or (tokens[end].glued and is_ending)
    return key in _ENDINGS or (tokens[end].glued and tokens[end].kind == "word" and key not in ("т", "г"))


def _amounts(tokens: Tokens, at: int) -> tuple[list[Amount], list[str], int]:
    """Return the amounts that share a noun (5–6 лет, 2, 3 или 4 дня), their linking words, and their end."""
    if not (first := parse_amount(tokens, at)):
        return [], [], at
    amounts, links, end = [first[0]], [], first[1]
    while len(amounts) < _LONGEST_LIST and (further := parse_amount(tokens, end + 1)):
        (amount, after), link, last = further, tokens[end], amounts[-1]
        if tokens[after].key in MONTHS and last.whole > 31:  # 1812 – 7 июня
            break
        if link.text == ",":
            is_alike = (amount.whole in YEARS) == (last.whole in YEARS) and tokens[at - 1].key not in MONTHS
            is_linked = amount > last and is_alike
        else:
            # In 1941–45 the second year is short, and before our era it is the smaller.
            is_close = (link.glued and tokens[end + 1].glued) or tokens[after].key in ("гг", "годах", "годов")
            is_linked = (link.key in DASHES or link.key in _CONJUNCTIONS) and (amount > last or is_close)
        if not is_linked:
            break
        amounts.append(amount)
        links.append(link.spelling)
        end = after
    return amounts, links, end


def _read_signed(tokens: Tokens, at: int) -> Reading | None:
    if tokens[at].text in CURRENCIES:
        amounts, links, end = _amounts(tokens, at + 1)
        found = read_measured(tokens, at, amounts, end, CURRENCIES[tokens[at].text]) if amounts else None
        return _join(found, links) if found else None
    if not (sign := read_sign(tokens, at)):
        return None
    amounts, links, end = _amounts(tokens, at + 1)
    if not amounts or _is_code(tokens, at + 1):
        return None
    # A number with a sign cannot be a year, a date or an ordinal.
    found = read_measured(tokens, at + 1, amounts, end) or read_counted(tokens, at + 1, amounts, end)
    if not found and _has_letters(tokens, end):
        return None
    number = _join(found or read_bare(tokens, at + 1, amounts, end), links)
    return number._replace(words=sign.words + number.words).doubted(not sign.sure)


def _is_code(tokens: Tokens, at: int) -> bool:
    """Return whether numbers form a code: three joined by hyphens (555-35-35), or two by an underscore."""
    if tokens[at + 1].text == "_" and tokens[at + 2].kind == "number":
        return True
    return all(tokens.hyphen_at(at + step) and tokens[at + step + 1].kind == "number" for step in (1, 3))


def _has_letters(tokens: Tokens, end: int) -> bool:
    letters = tokens[end + tokens.hyphen_at(end)]
    return letters.glued and letters.kind in ("word", "foreign")


def _join(found: Numbers, links: list[str]) -> Reading:
    numbers, tail = found
    linked = zip(["", *links], numbers, strict=True)
    words = [word for link, number in linked for word in (*link.split(), *number)]
    return tail._replace(words=words + tail.words)

"""Decides what kind of number stands in a text, and reads it.

`tokens` ends with empty strings, so that rules may look ahead. `said` is the sentence read so far.
"""

import re

from morphgrid.languages.pl.abbreviations import DOTTED_UNITS, SCALES, UNITS
from morphgrid.languages.pl.agreement import agreeing, gender, governed, head, nouns
from morphgrid.languages.pl.dictionary import Form, inflect, is_known
from morphgrid.languages.pl.numerals import CASES, adjective, cardinal, combining, counted, ordinal, roman

Reading = tuple[list[str], int]
"""The words, and the position after the last token read."""

_MONTH_NAMES = (
    "stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada grudnia"
)
_MONTHS = _MONTH_NAMES.split()
_MONTHS_IN = (
    "styczniu lutym marcu kwietniu maju czerwcu lipcu sierpniu wrześniu październiku listopadzie grudniu"
)
_BEFORE_YEAR = frozenset([*_MONTHS, *_MONTHS_IN.split()])
_DAY_CASES = {"po": "loc", "przed": "inst", "między": "inst", "pomiędzy": "inst"}
_YEARS = range(1000, 2101)
_AMOUNT = re.compile(r"(0|[1-9][0-9]{0,14}|[1-9][0-9]{0,2}(?:[ .][0-9]{3}){1,4})(?:[,.]([0-9]{1,6}))?")
_DATE = re.compile(r"(3[01]|[12][0-9]|0?[1-9])[./-](1[0-2]|0?[1-9])[./-]([12][0-9]{3})")
_TIME = re.compile(r"([01]?[0-9]|2[0-4])([:.])([0-5][0-9])")
_FRACTION = re.compile(r"([1-9][0-9]?)/([2-9]|10|100)")
_SUFFIXED = re.compile(r"([1-9][0-9]{0,3})-?([a-ząćęłńóśźż]+)")
_LINKS = {"-": [], "–": [], "—": [], "i": ["i"], "lub": ["lub"], "albo": ["albo"], "czy": ["czy"]}
# A number after these is an ordinal: w roku 1920, o godzinie 5.
_ORDERED = frozenset({"rok", "wiek", "godzina", "dzień", "rozdział", "tom", "akt", "scena", "klasa", "część"})
_LABELS = ("numer", "paragraf", "punkt", "ustęp", "artykuł", "telefon")
_AFTER_UNIT = {("°", "C"): "celsjusza", ("km", "/", "h"): "na godzinę", ("m", "/", "s"): "na sekundę"}
_POWERS = {"2": "kwadratowy", "²": "kwadratowy", "3": "sześcienny", "³": "sześcienny"}


def read_number(tokens: list[str], at: int, said: list[str]) -> Reading | None:
    token, last = tokens[at], said[-1] if said else ""
    if match := _DATE.fullmatch(token):
        day, month, year = map(int, match.groups())
        words, end = _year([year], [], tokens, at + 1, [_MONTHS[month - 1]])
        return [*ordinal(day, "gen"), _MONTHS[month - 1], *words], end
    if (match := _TIME.fullmatch(token)) and (match[2] == ":" or last == "o" or last.startswith("godzin")):
        case = "loc" if last in ("o", "godzinie") else "gen" if last == "godziny" else _case(said)
        minutes = [] if match[3] == "00" else ["zero"] * (match[3][0] == "0") + cardinal(int(match[3]))
        return ordinal(int(match[1]), case, "f") + minutes, at + 1
    if match := _FRACTION.fullmatch(token):
        number, case = counted(int(match[1]), _case(said), "f")
        part = ordinal(int(match[2]), case, "f" if number == "sg" else "pl")
        return cardinal(int(match[1]), _case(said), "f") + part, at + 1
    if match := _SUFFIXED.fullmatch(token):
        return _suffixed(int(match[1]), match[2], tokens, at + 1, said)
    amounts, link, end = [_AMOUNT.fullmatch(token)], [], at + 1
    if tokens[end] in _LINKS and (second := _AMOUNT.fullmatch(tokens[end + 1])):
        amounts, link, end = [*amounts, second], _LINKS[tokens[end]], end + 2
    if amounts[0] is None:
        return None
    values = [int(re.sub("[ .]", "", amount[1])) for amount in amounts if amount]
    decimals = [amount[2] or "" for amount in amounts if amount]
    may_be_ordinal = token.isdigit() and not any(decimals) and max(values) <= _YEARS[-1]
    if may_be_ordinal and (reading := _ordinal(values, link, tokens, end, said)):
        return reading
    return _quantity(values, decimals, link, tokens, end, said)


def read_roman(tokens: list[str], at: int, said: list[str]) -> Reading | None:
    value, token = roman(tokens[at]), tokens[at]
    if value is None:
        return None
    values, link, end = [value], [], at + 1
    if tokens[end] in _LINKS and (second := roman(tokens[end + 1])):
        values, link, end = [value, second], _LINKS[tokens[end]], end + 2
    if tokens[end : end + 2] == ["w", "."]:
        return _with_short_noun(values, link, "wiek", end, _case(said, "loc"))
    after = head(tokens, end)
    before = nouns(tokens[at - 1]) if said and at else []
    numbered = any(form.lemma in _ORDERED for form in before)
    if not any(form.lemma == "wiek" for form in after) and not numbered:
        # Elsewhere these are initials and acronyms (M., CD), and I is the conjunction.
        is_initial = len(token) == 1 and tokens[end] == "." and tokens[end + 1][:1].isupper() and token != "I"
        if set(token) - set("IVX") or is_initial or (token == "I" and not _is_first(tokens, at, said)):
            return None
    follows = numbered or (tokens[at - 1].istitle() and not any(form.lemma == "wiek" for form in after))
    found = (agreeing(before, said[:-1]) if follows else None) or agreeing(after, said)
    found = found or agreeing(after, said, "pl") or agreeing(before, said[:-1])
    return (_join([ordinal(value, *found) for value in values], link), end) if found else None


def _is_first(tokens: list[str], at: int, said: list[str]) -> bool:
    """Whether I is a numeral. In verse it may start a line, so it must follow a preposition or end a name."""
    ends_name = tokens[at - 1].istitle() and not tokens[at + 1].isalpha()
    return bool(said) and tokens[at - 1].isalpha() and (bool(governed(said)) or ends_name)


def _case(said: list[str], preferred: str = "") -> str:
    cases = governed(said) or ("nom",)
    return preferred if preferred in cases else cases[0]


def _join(numbers: list[list[str]], link: list[str]) -> list[str]:
    return numbers[0] + [word for words in numbers[1:] for word in link + words]


def _with_short_noun(values: list[int], link: list[str], noun: str, at: int, case: str) -> Reading:
    case = "gen" if case == "nom" else case  # a date with no preposition: dnia, w połowie XIX w.
    return [*_join([ordinal(value, case) for value in values], link), inflect(noun, "sg", case, "m3")], at + 1


def _year(values: list[int], link: list[str], tokens: list[str], end: int, said: list[str]) -> Reading:
    case = "gen" if said and said[-1] in _BEFORE_YEAR else _case(said, "loc")
    if tokens[end] == "r":
        return _with_short_noun(values, link, "rok", end, case)
    return _join([ordinal(value, case) for value in values], link), end


def _ordinal(
    values: list[int], link: list[str], tokens: list[str], end: int, said: list[str]
) -> Reading | None:
    def read(case: str, its_gender: str, stop: int = end) -> Reading:
        return _join([ordinal(value, case, its_gender) for value in values], link), stop

    last = said[-1] if said else ""
    dotted = tokens[end] == "." and (tokens[end + 1].islower() or tokens[end + 1] == ",")
    word = tokens[end + dotted]
    if max(values) <= 31 and word.lower() in _MONTHS:
        return read(_DAY_CASES.get(last, "gen"), "m3", end + dotted)
    if max(values) <= 31 and (month := roman(word)) and month <= 12 and tokens[end + 1].isdigit():
        return [*read("gen", "m3")[0], _MONTHS[month - 1]], end + 1
    if word == "r":
        return _year(values, link, tokens, end, said)
    if word in UNITS and not dotted:
        return None
    after = head(tokens, end + dotted)
    counts = any("pl" in form.values and form.lemma != "rok" for form in after) or word in ("lat", "lata")
    before = [form for form in nouns(last) if form.lemma in _ORDERED]
    if last in ("lata", "lat", "latach") and values[0] in range(20, 100, 10) and not counts:
        return read(
            {"lata": "nom", "lat": "gen", "latach": "loc"}[last],
            "pl",
            end + (dotted or (word == "." and roman(tokens[end + 1]) is not None)),
        )
    # A singular noun is not counted: w 3 klasie, 1920 roku. Nor is one that the number would not fit.
    is_year = values[0] in _YEARS
    numbered = [form for form in after if form.lemma == "rok" or not is_year] if word.islower() else []
    if last in _BEFORE_YEAR and is_year:
        return read("gen", "m3")
    fits = _counting(values[-1], after, said) is not None
    is_first = values == [1] and any(form.lemma in _ORDERED for form in after) and "loc" in governed(said)
    if (dotted or is_first or not fits) and last not in _LABELS and (found := agreeing(numbered, said)):
        return read(*found, end + dotted)
    if not counts and (found := agreeing(before, said[:-1])):
        return read(*found)
    if is_year and not counts and last not in _LABELS:
        return _year(values, link, tokens, end, said)
    return read("loc", "f") if last == "o" and max(values) <= 24 and not after else None


def _counting(value: int, found: list[Form], said: list[str]) -> tuple[str, str] | None:
    """The case and gender in which the number asks for this form of the noun."""
    for case in (*governed(said), *CASES):
        for form in found:
            if set(counted(value, case, gender(form))) <= form.values:
                return case, gender(form)
    return None


def _quantity(
    values: list[int], decimals: list[str], link: list[str], tokens: list[str], end: int, said: list[str]
) -> Reading:
    if tokens[end] in ("zł", "PLN") and len(values) == 1 and len(decimals[0]) == 2:
        words, end = _quantity(values, [""], [], tokens, end, said)
        grosze = int(decimals[0])
        return words + (_quantity([grosze], [""], [], ["gr", "", ""], 0, said)[0] if grosze else []), end
    if tokens[end] in UNITS and tokens[end + 1 : end + 3] != [".", "in"]:
        case, its_gender = _case(said), UNITS[tokens[end]][1]
        form = ("sg", "gen") if decimals[-1] else counted(values[-1], case, its_gender)
        tail, end = _unit(tokens, end, *form)
    else:
        tail, found = (
            [],
            None if said and said[-1] in _LABELS else _counting(values[-1], head(tokens, end), said),
        )
        case, its_gender = found or (_case(said, "acc"), "m3")
    numbers = [
        [*cardinal(value), "przecinek", *_digits(decimal)] if decimal else cardinal(value, case, its_gender)
        for value, decimal in zip(values, decimals, strict=True)
    ]
    return _join(numbers, link) + tail, end


def _digits(digits: str) -> list[str]:
    rest = digits.lstrip("0")
    return ["zero"] * (len(digits) - len(rest)) + (cardinal(int(rest)) if rest else [])


def _unit(tokens: list[str], at: int, number: str, case: str) -> Reading:
    short = tokens[at]
    noun, its_gender = UNITS[short]
    # Procent does not decline after a number in the nominative, genitive or accusative.
    fixed = noun == "procent" and case in ("nom", "gen", "acc")
    words = [noun if fixed else inflect(noun, number, case, its_gender)]
    for key, phrase in _AFTER_UNIT.items():
        if tuple(tokens[at : at + len(key)]) == key:
            return words + phrase.split(), at + len(key)
    at += 1
    if noun.endswith("metr") and tokens[at] in _POWERS:
        return [*words, adjective(_POWERS[tokens[at]], case, "m3" if number == "sg" else "pl")], at + 1
    if short in DOTTED_UNITS and tokens[at] == ".":
        # Before a capital the dot is a full stop too, unless that word is counted: 200 tys. Polaków.
        is_counted = short in SCALES and any({"pl", "gen"} <= form.values for form in nouns(tokens[at + 1]))
        at += is_counted or not tokens[at + 1].istitle()
    if short in SCALES and tokens[at] in UNITS:
        more, at = _unit(tokens, at, "pl", "gen")
        words += more
    return words, at


def _suffixed(value: int, suffix: str, tokens: list[str], end: int, said: list[str]) -> Reading | None:
    """5-letni, 3-go, 10-ciu."""
    if value < 1000 and len(suffix) > 4 and is_known(word := combining(value) + suffix):
        return [word], end
    found = agreeing(head(tokens, end), said)
    readings = [ordinal(value, *found)] if found else []
    readings += [cardinal(value, case) for case in CASES]
    readings += [ordinal(value, case, one) for case in CASES for one in ("m3", "f", "n", "pl")]
    if words := next((words for words in readings if words[-1].endswith(suffix)), None):
        return words, end
    return ([combining(value) + suffix], end) if value < 1000 and len(suffix) > 4 else None

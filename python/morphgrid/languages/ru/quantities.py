"""Cardinal numbers with what they count: nouns, units and money."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from morphgrid.languages.ru import agreement, cues
from morphgrid.languages.ru.agreement import Form, forms, governed, governor, noun_after, quantity_cases
from morphgrid.languages.ru.dictionary import analyses
from morphgrid.languages.ru.numerals import CASES, cardinal, counted_form, fraction, whole_part
from morphgrid.languages.ru.tokens import Numbers, Reading, Tokens
from morphgrid.languages.ru.units import LENGTHS, is_scale, parse_units, unit_gender, unit_words

_DIRECTIONS = frozenset({"от", "к", "севернее", "южнее", "западнее", "восточнее", "выше", "ниже", "на"})
_DENOMINATORS = [10**power for power in range(1, 7)]
_VULGAR = {"½": "1/2", "¼": "1/4", "¾": "3/4", "⅓": "1/3", "⅔": "2/3"}
_AMOUNT = re.compile(r"(0|[1-9]\d{0,14})(?:[.,](\d{1,6})|/([1-9]\d{0,2}))?")


class Amount(NamedTuple):
    """A whole number, a decimal or a fraction."""

    whole: int
    numerator: int = 0
    denominator: int = 0
    """Zero in a whole number."""
    decimal: bool = False

    @property
    def counts_as(self) -> int | None:
        """The whole number that its noun agrees with; None where the noun is genitive singular."""
        if not self.denominator:
            return self.whole
        if self.whole and self.numerator * 2 == self.denominator and (self.whole == 1 or not self.decimal):
            return max(self.whole, 2)  # полтора часа, пять с половиной часов
        return None

    def words(self, case: str, gender: str) -> list[str]:
        if not self.denominator:
            return cardinal(self.whole, case, gender)
        if self.counts_as is None:
            whole = whole_part(self.whole, case) if self.whole or self.decimal else []
            return whole + fraction(self.numerator, self.denominator, case)
        if self.whole > 1:
            return [*cardinal(self.whole, case, gender), "с", "половиной"]
        if case in ("nomn", "accs"):
            return ["полторы" if gender == "femn" else "полтора"]
        return ["полутора"]

    def counted_form(self, case: str) -> tuple[str, str]:
        """Return the case and number of the noun that the amount counts, when the amount is in `case`."""
        return ("gent", "sing") if self.counts_as is None else counted_form(self.counts_as, case)


def parse_amount(tokens: Tokens, at: int) -> tuple[Amount, int] | None:
    """Return the amount at `at` and the position after it: 3 000, 1,5, 3/4 or 2 ½."""
    amount = _parse(tokens[at].text)
    if amount is None:
        return None
    part = _parse(tokens[at + 1].text)
    if not amount.denominator and part and part.denominator and not part.decimal:
        return part._replace(whole=amount.whole), at + 2
    return amount, at + 1


def read_measured(
    tokens: Tokens, at: int, amounts: list[Amount], end: int, currency: str = ""
) -> Numbers | None:
    """Read amounts with the abbreviated units after them, or return None if there are no units."""
    cases, last = quantity_cases(tokens, at), amounts[-1]
    units, after, sure = parse_units(tokens, end)
    if currency and not units and is_scale(tokens[end].key):
        units, after = [forms(tokens[end].key)[0].lemma], end + 1
    units += [currency] if currency else []
    if not units:
        return None
    case, following = cases[0], noun_after(tokens, after) if tokens[after].text.islower() else ()
    of_what = any(noun.case == "gent" for noun in following)
    is_distance = units[0] in LENGTHS.values() and tokens[after].key in _DIRECTIONS
    is_distance |= units[0] in ("минута", "час") and tokens[after].key in ("от", "ходьбы", "езды", "пешком")
    is_share = units == ["процент"] and of_what
    if "loct" in cases and governor(tokens, at) != "на" and (is_distance or is_share):
        case = "loct"  # в пяти километрах от города, в пяти процентах случаев
    elif cases == ("accs", "datv") and last.counts_as == 1:
        case = "datv"  # по одному рублю
    elif cases == ("gent", "ablt"):  # с пяти до десяти килограммов, but с пятью килограммами
        sure &= tokens[after].key in ("до", "по")
    words = unit_words(units[0], *last.counted_form(case), last.counts_as is not None)
    for unit in units[1:]:
        words += unit_words(unit, "gent", "plur")
    doubts = (
        agreement.continues_list(tokens, at),
        # строительство 5 км дорог, but отклонение 5 мм
        case == "gent" and not of_what and agreement.follows_common_noun(tokens, at),
        case == "nomn" and is_share and agreement.follows_common_noun(tokens, at),
        # The unit may be an adjective: 10% раствор, 76 мм пушка.
        bool(following) and not of_what and not governed(tokens, at) and _may_be_adjective(units, following),
        # 1,500 may be thousands.
        last.denominator == 1000 and last.whole > 0 and units != ["процент"],
    )
    numerals = [amount.words(case, unit_gender(units[0])) for amount in amounts]
    return numerals, Reading(words, after, sure=sure and not any(doubts))


def read_counted(tokens: Tokens, at: int, amounts: list[Amount], end: int) -> Numbers | None:
    """Read amounts in agreement with the noun after them, or return None if they cannot count it."""
    cases, last, nouns = quantity_cases(tokens, at), amounts[-1], noun_after(tokens, end)
    is_few = last.counts_as is not None and last.counted_form("nomn") == ("gent", "sing")
    if is_few and cases in (("nomn",), ("accs",)) and not agreement.may_be_genitive(tokens, at):
        # A noun that declines as an adjective stays plural: два рабочих, but видел двух рабочих.
        for noun in _adjectival(nouns):
            if cases == ("nomn",) or "inan" in noun.grammemes:
                return [amount.words(cases[0], noun.gender) for amount in amounts], Reading([], end)
    for case in (*cases, *CASES):
        for noun in nouns:
            if (noun.case, noun.number) == last.counted_form(case):
                own_case = noun.agreement[0] if noun.number == "sing" and noun.case == case else case
                tail = Reading([], end, sure=_is_sure(tokens, at, last, case, noun))
                return [amount.words(own_case, noun.gender) for amount in amounts], tail
    if last.counts_as is None and any(noun.case == "gent" for noun in nouns):  # often written: 2,5 метров
        sure = last.denominator != 1000 and len(cases) == 1
        return [amount.words(cases[0], "masc") for amount in amounts], Reading([], end, sure=sure)
    return None


def _is_sure(tokens: Tokens, at: int, amount: Amount, case: str, noun: Form) -> bool:
    """Return whether the case that the noun allows is also the one that the preceding words govern."""
    cases, is_measure = quantity_cases(tokens, at), noun.lemma in cues.MEASURES
    if noun.number == "plur" and noun.case != "gent":
        return case in cases or not governed(tokens, at)
    if case in cases or {case, *cases} == {"nomn", "accs"}:
        # мальчик пяти лет, but мальчику пять лет
        person = [form.case for form in forms(tokens[at - 1].key) if "anim" in form.grammemes]
        is_age = noun.lemma == "год" and bool(person) and "datv" not in person
        is_open = case == "nomn" and agreement.follows_common_noun(tokens, at) and (is_age or not is_measure)
        return not is_open and not (tokens[at - 1].text == "," and agreement.continues_list(tokens, at))
    if case == "gent" and noun.number == "plur":  # видел двух солдат, группа трёх учёных
        is_object = "accs" in cases and "anim" in noun.grammemes
        return amount.whole < 5 and (is_object or not governed(tokens, at))
    return False


def _may_be_adjective(units: list[str], nouns: Sequence[Form]) -> bool:
    is_of_property = any(noun.lemma in cues.PROPERTIES for noun in nouns)  # 5 м длиной
    return units[-1] in ("процент", "миллиметр") and not is_of_property


def read_fraction(tokens: Tokens, at: int, values: list[int], end: int) -> Numbers | None:
    """Read digits before the words of a decimal fraction: 2 целых 5 десятых, с 3 сотыми."""
    value, key = values[-1], tokens[end].key.replace("ые", "ых")  # две целые, as well as две целых
    if not forms(key, "ADJF"):
        return None
    after = tokens[end + 1 + (tokens[end + 1].key == "и")]
    is_whole = after.kind == "number" or any(found.tag.POS == "NUMR" for found in analyses(after.key))
    for case in (*quantity_cases(tokens, at), *CASES):
        readings = [fraction(value, parts, case) for parts in _DENOMINATORS if parts > value]
        readings += [whole_part(value, case)] * is_whole
        if any(words[-1] == key for words in readings):
            return [cardinal(each, case, "femn") for each in values], Reading([], end)
    return None


def _adjectival(nouns: Sequence[Form]) -> list[Form]:
    """Return the genitive plurals of nouns that decline as adjectives (рабочих), or do not decline.

    Only these have the same form in the genitive and locative plural.
    """
    locative = {noun.lemma for noun in nouns if (noun.case, noun.number) == ("loct", "plur")}
    return [noun for noun in nouns if (noun.case, noun.number) == ("gent", "plur") and noun.lemma in locative]


def _parse(text: str) -> Amount | None:
    match = _AMOUNT.fullmatch(_VULGAR.get(text, text).replace(" ", ""))
    if not match:
        return None
    whole, decimals, denominator = match.groups()
    if decimals:
        # 1.000 and 100,000 may as well be thousands.
        grouped = len(decimals) == 3 and whole != "0" and ("." in text or decimals == "000")
        return None if grouped else Amount(int(whole), int(decimals), 10 ** len(decimals), True)
    if denominator:
        return Amount(0, int(whole), int(denominator)) if 0 < int(whole) < int(denominator) else None
    return Amount(int(whole))

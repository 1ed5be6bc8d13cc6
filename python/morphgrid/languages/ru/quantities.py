"""Cardinal numbers with what they count: nouns, units and money."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from morphgrid.languages.ru.agreement import Form, forms, inflect, may_be_genitive, noun_after, quantity_cases
from morphgrid.languages.ru.dictionary import analyses
from morphgrid.languages.ru.numerals import CASES, cardinal, counted_form, fraction, whole_part
from morphgrid.languages.ru.tokens import Numbers, Reading, Tokens

CURRENCIES = {"$": "доллар", "€": "евро", "£": "фунт", "₽": "рубль"}
_SCALES = {"тыс": "тысяча", "млн": "миллион", "млрд": "миллиард", "трлн": "триллион"}
_LENGTHS = {"мм": "миллиметр", "см": "сантиметр", "дм": "дециметр", "м": "метр", "км": "километр"}
_POWERS = {
    **dict.fromkeys(("кв . {}", "кв {}", "{} ²", "{} 2"), "квадратный"),
    **dict.fromkeys(("куб . {}", "куб {}", "{} ³", "{} 3"), "кубический"),
}
# Written forms token by token. What follows a comma does not decline.
_UNITS = {
    **CURRENCIES, **_LENGTHS,
    "руб": "рубль", "р": "рубль", "коп": "копейка", "к .": "копейка", "долл": "доллар", "грн": "гривна",
    "мг": "миллиграмм", "г": "грамм", "гр": "грамм", "кг": "килограмм", "ц": "центнер", "т": "тонна",
    "мл": "миллилитр", "л": "литр", "га": "гектар", "шт": "штука", "чел": "человек", "экз": "экземпляр",
    "ч": "час", "мин": "минута", "сек": "секунда", "с .": "секунда", "мс": "миллисекунда", "мес": "месяц",
    "вт": "ватт", "квт": "киловатт", "мвт": "мегаватт", "гц": "герц", "кгц": "килогерц", "мгц": "мегагерц",
    "кб": "килобайт", "мб": "мегабайт", "гб": "гигабайт", "стр": "страница", "%": "процент", "°": "градус",
    "° C": "градус, цельсия", "° с": "градус, цельсия", "℃": "градус, цельсия",
    "км / ч": "километр, в час", "м / с": "метр, в секунду",
    **{
        written.format(short): f"{adjective} {noun}"
        for short, noun in _LENGTHS.items()
        for written, adjective in _POWERS.items()
    },
}  # fmt: skip
# After a numeral these have a form of their own.
_COUNT_FORMS = {
    "людей": "человек",
    **{f"{prefix}грамм": f"{prefix}граммов" for prefix in ("", "милли", "кило")},
    **{f"{prefix}ваттов": f"{prefix}ватт" for prefix in ("", "кило", "мега")},
}
_DENOMINATORS = [10**power for power in range(1, 7)]
_VULGAR = {"½": "1/2", "¼": "1/4", "¾": "3/4", "⅓": "1/3", "⅔": "2/3"}
_AMOUNT = re.compile(r"(0|[1-9]\d{0,14})(?:[.,](\d{1,6})|/([1-9]\d{0,2}))?")


class Amount(NamedTuple):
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
        return ("gent", "sing") if self.counts_as is None else counted_form(self.counts_as, case)


def parse_amount(tokens: Tokens, at: int) -> tuple[Amount, int] | None:
    """The amount at `at` and the position after it: 3 000, 1,5, 3/4 or 2 ½."""
    amount = _parse(tokens[at].text)
    if amount is None:
        return None
    part = _parse(tokens[at + 1].text)
    if not amount.denominator and part and part.denominator and not part.decimal:
        return part._replace(whole=amount.whole), at + 2
    return amount, at + 1


def read_quantity(
    tokens: Tokens, at: int, amounts: list[Amount], end: int, currency: str = ""
) -> Numbers | None:
    """Each amount's words and the units after them; None if they count no unit or noun."""
    cases, last = quantity_cases(tokens, at), amounts[-1]
    units, after = _units(tokens, end)
    if currency and not units and is_scale(tokens[end].key):
        units, after = [forms(tokens[end].key)[0].lemma], end + 1
    units += [currency] if currency else []
    if units:
        case = cases[0]
        if "loct" in cases and units[0] in _LENGTHS.values() and tokens[after].key in ("от", "к"):
            case = "loct"  # в пяти километрах от города
        if cases == ("accs", "datv") and last.counts_as == 1:
            case = "datv"  # по одному рублю
        words = _unit_words(units[0], *last.counted_form(case), last.counts_as is not None)
        for unit in units[1:]:
            words += _unit_words(unit, "gent", "plur")
        gender = forms(units[0].split(",")[0].split()[-1])[0].gender
        return [amount.words(case, gender) for amount in amounts], Reading(words, after)
    nouns = noun_after(tokens, end)
    is_few = last.counts_as is not None and last.counted_form("nomn") == ("gent", "sing")
    if is_few and cases in (("nomn",), ("accs",)) and not may_be_genitive(tokens, at):
        # A noun that declines as an adjective stays plural: два рабочих, but видел двух рабочих.
        for noun in _adjectival(nouns):
            if cases == ("nomn",) or "inan" in noun.grammemes:
                return [amount.words(cases[0], noun.gender) for amount in amounts], Reading([], end)
    for case in (*cases, *CASES):
        for noun in nouns:
            if (noun.case, noun.number) == last.counted_form(case):
                own_case = noun.agreement[0] if last.counts_as == 1 else case
                return [amount.words(own_case, noun.gender) for amount in amounts], Reading([], end)
    return None


def read_fraction(tokens: Tokens, at: int, values: list[int], end: int) -> Numbers | None:
    """Digits before the words of a decimal fraction: 2 целых 5 десятых, с 3 сотыми."""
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


def read_unit(tokens: Tokens, at: int) -> Reading | None:
    """A unit after a number that is written out: пять тысяч руб."""
    units, end = _units(tokens, at)
    return (
        Reading([word for unit in units for word in _unit_words(unit, "gent", "plur")], end)
        if units
        else None
    )


def is_scale(word: str) -> bool:
    return word.startswith(("тысяч", "миллион", "миллиард", "триллион")) and any(
        form.lemma in _SCALES.values() for form in forms(word)
    )


def _adjectival(nouns: Sequence[Form]) -> list[Form]:
    """Only such a noun, or one that does not decline, has one form for the genitive and locative plural."""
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


def _units(tokens: Tokens, at: int) -> tuple[list[str], int]:
    """A scale, a unit or both (тыс. т.), and the position after them."""
    units = []
    if tokens[at].key in _SCALES:
        units.append(_SCALES[tokens[at].key])
        at += 1 + (tokens[at + 1].text == ".")
    for length in (3, 2, 1):
        written = " ".join(tokens[at + offset].key for offset in range(length))
        is_initial = len(tokens[at].text) == 1 and tokens[at].text.isupper()
        is_phrase = tokens[at + 1].key == "." and tokens[at + 2].key in ("е", "к") and written == "т"
        if written[-1:] in ("2", "3") and not tokens[at + 1].glued:
            continue  # 5 м 3 см
        if written in _UNITS and not is_initial and not is_phrase and not tokens.hyphen_at(at + length):
            at += length
            return [*units, _UNITS[written]], at + (tokens[at].text == "." and tokens[at - 1].kind == "word")
    return units, at


def _unit_words(unit: str, case: str, number: str, whole: bool = True) -> list[str]:
    lemma, _, fixed = unit.partition(",")
    words = inflect(lemma, case, number).split()
    if whole and (case, number) == ("gent", "sing") and len(words) > 1:
        words[0] = inflect(lemma, case, "plur").split()[0]  # два квадратных метра
    return [_COUNT_FORMS.get(word, word) if number == "plur" else word for word in words] + fixed.split()

"""Every correct way to say a number, so that a recogniser's digits can match a reference's words."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import product

Words = list[str]
_MOST_DIGITS = 15


def _table(rows: str) -> dict[str, list[str]]:
    return {key: forms.split(",") for key, forms in (row.strip().split(" ", 1) for row in rows.split(";"))}


def _collectives(first: int, stems: Sequence[str], endings: str) -> dict[str, list[str]]:
    return {str(n): [stem + ending for ending in endings.split()] for n, stem in enumerate(stems, first)}


# Whole readings that the declensions lack: collective numerals, counting aloud, and halves.
_RUSSIAN_STEMS = ("четвер", "пятер", "шестер", "семер", "восьмер", "девятер", "десятер")
_POLISH_STEMS = ("pięci", "sześci", "siedmi", "ośmi", "dziewięci", "dziesięci", "jedenaści", "dwanaści")
_FURTHER = {
    "ru": _table(
        "1 раз; 2 двое,двоих,двоим,двоими; 3 трое,троих,троим,троими;"
        "1,5 полтора,полторы,полутора; 150 полтораста,полутораста; 1500 полторы тысячи,полутора тысяч"
    )
    | _collectives(4, _RUSSIAN_STEMS, "о ых ым ыми"),
    "pl": _table(
        "1 raz,jedni,pierwsi; 2 dwaj,dwoje,dwojga,dwojgu,dwojgiem,drudzy;"
        "3 trzej,troje,trojga,trojgu,trojgiem; 4 czterej,czworo,czworga,czworgu,czworgiem;"
        "0,5 pół; 1,5 półtora,półtorej; 1500 półtora tysiąca"
    )
    | _collectives(5, _POLISH_STEMS, "oro orga orgu orgiem"),
}
# Variants that may replace a word in any reading: ноль or нуль.
_DOUBLETS = _table(
    "ноль нуль; ноля нуля; нолю нулю; нолём нулём; ноле нуле; восемью восьмью; одной одною; тысячей тысячью;"
    "восемьюдесятью восьмьюдесятью; восемьюстами восьмьюстами; dwóch dwu; dwóm dwom,dwu"
)
# The word for the decimal comma, and what follows the whole part in "two and a half".
_DECIMALS = {
    "ru": (("запятая", "точка", "и"), "с половиной"),
    "pl": (("przecinek", "kropka", "koma", "i"), "i pół"),
}
_HOUR = "час часа часу час часом часе часы часов часам часы часами часах"
_MINUTE = "минута минуты минуте минуту минутой минуте минуты минут минутам минуты минутами минутах"


@lru_cache(maxsize=4096)
def readings(code: str, number: str) -> frozenset[str]:
    """Return every way to say 25, 2,5 or 10:30, in any case and gender, cardinal or ordinal."""
    if len(number) > _MOST_DIGITS:
        return frozenset()
    whole, _, decimals = number.partition(",")
    if ":" in number:
        found = _time(code, *number.split(":"))
    else:
        found = _decimal(code, int(whole), decimals) if decimals else _whole(code, whole)
    forms = (product(*([w, *_DOUBLETS.get(w, ())] for w in words)) for words in set(map(tuple, found)))
    spoken = frozenset(" ".join(words) for own in forms for words in own)
    return spoken.union(_FURTHER.get(code, {}).get(number, ()))


def _whole(code: str, digits: str) -> Iterator[Words]:
    own = list(_declined(code, int(digits)))
    yield from own
    # Leading zeros may be said: ноль пять.
    if (zeros := len(digits) - len(str(int(digits)))) and own:
        yield from (next(_declined(code, 0)) * zeros + words for words in own)


def _time(code: str, hours: str, minutes: str) -> Iterator[Words]:
    """Yield the readings of a time or a score. A full hour needs no minutes; Russian may name the units."""
    first = list(_whole(code, hours))
    yield from (a + b for a, b in product(first, list(_whole(code, minutes))))
    yield from first * (minutes == "00")
    if code == "ru":
        from morphgrid.languages.ru.numerals import CASES, cardinal, counted_form

        def counted(value: int, case: str, gender: str, forms: str) -> Words:
            own, number = counted_form(value, case)
            return [*cardinal(value, case, gender), forms.split()[CASES.index(own) + 6 * (number == "plur")]]

        for case in CASES:
            hour = counted(int(hours), case, "masc", _HOUR)
            yield hour + counted(int(minutes), case, "femn", _MINUTE)
            yield from [hour] * (minutes == "00")


def _decimal(code: str, whole: int, decimals: str) -> Iterator[Words]:
    if code not in _DECIMALS:
        yield from _by_num2words(code, float(f"{whole}.{decimals}"))
        return
    (commas, half), value, scale = _DECIMALS[code], int(decimals), 10 ** len(decimals)
    after = next(_declined(code, 0)) * (len(decimals) - len(str(value))) + next(_declined(code, value))
    for before in _declined(code, whole):
        yield from ([*before, comma, *after] for comma in commas)
        yield from [[*before, *half.split()]] * (2 * value == scale)
    if code == "ru":
        from morphgrid.languages.ru.numerals import CASES, fraction, whole_part

        for case, link in product(CASES, ([], ["и"])):
            yield [*whole_part(whole, case), *link, *fraction(value, scale, case)]


def _declined(code: str, value: int) -> Iterator[Words]:
    """Yield the cardinal and ordinal readings in every case and gender, the plain cardinal first."""
    declensions: dict[str, Callable[[int], Iterator[Words]]] = {"ru": _russian, "pl": _polish}
    return declensions[code](value) if code in declensions else _by_num2words(code, value)


def _russian(value: int) -> Iterator[Words]:
    from morphgrid.languages.ru.numerals import CASES, GENDERS, cardinal, ordinal

    for case, gender in product(CASES, GENDERS):
        for words, own_case in (
            (cardinal(value, case, gender), case),
            (ordinal(value, case, gender), "nomn"),
        ):
            yield words
            if 1000 <= value < 2000:  # одна тысяча
                yield cardinal(1, own_case, "femn") + words
        yield from _partly_declined(cardinal(value), cardinal(value, case, gender))


def _polish(value: int) -> Iterator[Words]:
    from morphgrid.languages.pl.numerals import CASES, cardinal, ordinal

    for case, gender in product(CASES, ("m3", "m1", "f", "n", "pl")):
        yield from _partly_declined(cardinal(value), cardinal(value, case, gender))
        if value < 1_000_000:
            yield ordinal(value, case, gender)
        if value in (10**6, 10**9) or 1000 <= value < 2000:  # jeden tysiąc
            yield cardinal(1, case) + cardinal(value, case, gender)


def _partly_declined(plain: Words, declined: Words) -> Iterator[Words]:
    """Yield the readings in which only the end of a number is declined: sto dwudziestu pięciu."""
    return (plain[:kept] + declined[kept:] for kept in range(len(declined)))


def _by_num2words(code: str, value: float) -> Iterator[Words]:
    from num2words import num2words

    for kind in ("cardinal", "ordinal", "year") if isinstance(value, int) else ("cardinal",):
        # num2words raises errors of many kinds for a form that a language lacks.
        with suppress(Exception):
            yield str(num2words(value, lang=code, to=kind)).replace(",", " ").split()

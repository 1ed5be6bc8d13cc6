"""Abbreviated units of measure and money, and their declined words."""

from typing import NamedTuple

from morphgrid.languages.ru.agreement import forms, inflect
from morphgrid.languages.ru.tokens import Reading, Tokens
from morphgrid.languages.word_lists import word_set

CURRENCIES = {"$": "доллар", "€": "евро", "£": "фунт", "₽": "рубль"}
LENGTHS = {"мм": "миллиметр", "см": "сантиметр", "дм": "дециметр", "м": "метр", "км": "километр"}
_SCALES = {"тыс": "тысяча", "млн": "миллион", "млрд": "миллиард", "трлн": "триллион"}
_POWERS = {"квадратный": ("кв . {}", "кв {}", "{} ²", "{} 2")}
_POWERS |= {"кубический": ("куб . {}", "куб {}", "{} ³", "{} 3")}
_AREAS_AND_VOLUMES = {
    written.format(short): f"{adjective} {noun}"
    for short, noun in LENGTHS.items()
    for adjective, patterns in _POWERS.items()
    for written in patterns
}
_SPOONS = {"ст": "столовый", "ч": "чайный"}
_SPOON_FORMS = ("л", "ложка", "ложки", "ложку", "ложек")
# The keys have a space between tokens. In a value, what follows a comma is not declined.
UNITS = {
    **CURRENCIES, **LENGTHS,
    "руб": "рубль", "р": "рубль", "коп": "копейка", "к .": "копейка", "долл": "доллар", "грн": "гривна",
    "мг": "миллиграмм", "г": "грамм", "гр": "грамм", "кг": "килограмм", "ц": "центнер", "т": "тонна",
    "мл": "миллилитр", "л": "литр", "га": "гектар", "шт": "штука", "чел": "человек", "экз": "экземпляр",
    "ч": "час", "мин": "минута", "сек": "секунда", "с .": "секунда", "мс": "миллисекунда", "мес": "месяц",
    "вт": "ватт", "квт": "киловатт", "мвт": "мегаватт", "гц": "герц", "кгц": "килогерц", "мгц": "мегагерц",
    "ггц": "гигагерц", "ккал": "килокалория", "нм": "нанометр", "мкм": "микрометр",
    "кб": "килобайт", "мб": "мегабайт", "гб": "гигабайт", "стр": "страница", "%": "процент", "°": "градус",
    "° C": "градус, цельсия", "° с": "градус, цельсия", "℃": "градус, цельсия",
    "л . с": "лошадиный сила", "л . н": "год, назад",
    **{f"{short} . {spoon}": f"{kind} ложка" for short, kind in _SPOONS.items() for spoon in _SPOON_FORMS},
    "т . р": "тысяча, рублей",
    **_AREAS_AND_VOLUMES,
}  # fmt: skip
# What follows a slash: км/ч, чел./км2.
_PER = {
    "ч": "в час", "час": "в час", "с": "в секунду", "сек": "в секунду", "мин": "в минуту", "сут": "в сутки",
    "сутки": "в сутки", "день": "в день", "мес": "в месяц", "месяц": "в месяц", "год": "в год",
    "л": "на литр", "кг": "на килограмм", "га": "на гектар",
    **{written: f"на {unit}" for written, unit in _AREAS_AND_VOLUMES.items()},
}  # fmt: skip
_WHOLE_WORDS = word_set("час сутки день месяц год")  # A dot after one of these is a full stop.
# With a dot these are also лет or листов, страниц, томов and градусов.
_AMBIGUOUS = frozenset({"л", "с .", "т", "гр"})
# After a numeral these have a form of their own.
_COUNT_FORMS = {
    "людей": "человек",
    "годов": "лет",
    **{f"{prefix}грамм": f"{prefix}граммов" for prefix in ("", "милли", "кило")},
    **{f"{prefix}ваттов": f"{prefix}ватт" for prefix in ("", "кило", "мега")},
}
NEVER_WORDS = frozenset({*_SCALES, "руб", "км", "кг"})
"""Units that are left out where no number stands before them."""


class Units(NamedTuple):
    """A scale, a unit or both (тыс. т.), or neither."""

    lemmas: list[str]
    end: int
    sure: bool = True


def parse_units(tokens: Tokens, at: int) -> Units:
    """Return the units that start at `at`."""
    lemmas = []
    if tokens[at].key in _SCALES:
        lemmas.append(_SCALES[tokens[at].key])
        at += 1 + (tokens[at + 1].text == ".")
    written, end = _look_up(tokens, at, UNITS)
    is_initial = len(tokens[at].text) == 1 and tokens[at].text.isupper()
    is_phrase = written == "т" and tokens[end].key in ("е", "к") and tokens[end + 1].text == "."
    if not written or is_initial or is_phrase:
        return Units(lemmas, at)
    unit, sure = UNITS[written], True
    if written in _AMBIGUOUS and tokens[end - 1].text == ".":
        of_what = tokens[end].text.islower() and any(form.case == "gent" for form in forms(tokens[end].key))
        sure = of_what or written == "гр" or (written == "т" and bool(lemmas))
    sure &= not (written == "к ." and tokens[at].glued)  # 50к is fifty thousand
    if tokens[end].text == "/" and tokens[end + 1].kind == "word":
        per, after = _look_up(tokens, end + 1, _PER)
        if per:
            unit, end = f"{unit}{' ' if ',' in unit else ', '}{_PER[per]}", after
        elif len(tokens[end + 1].key) <= 3:
            end, sure = end + 2, False
    return Units([*lemmas, unit], end, sure)


def read_unit(tokens: Tokens, at: int) -> Reading | None:
    """Read a unit after a number that is written out: пять тысяч руб."""
    units = parse_units(tokens, at)
    words = [word for unit in units.lemmas for word in unit_words(unit, "gent", "plur")]
    return Reading(words, units.end, sure=units.sure) if words else None


def is_scale(word: str) -> bool:
    """Return whether the word is a form of тысяча, миллион, миллиард or триллион."""
    return word.startswith(("тысяч", "миллион", "миллиард", "триллион")) and any(
        form.lemma in _SCALES.values() for form in forms(word)
    )


def unit_gender(unit: str) -> str:
    return forms(unit.split(",")[0].split()[-1])[0].gender


def unit_words(unit: str, case: str, number: str, whole: bool = True) -> list[str]:
    """Decline a unit as a numeral requires. `whole` is false after a fraction."""
    lemma, _, fixed = unit.partition(",")
    words = inflect(lemma, case, number).split()
    if whole and (case, number) == ("gent", "sing") and len(words) > 1:
        # два квадратных метра, but две столовые ложки
        words[0] = inflect(lemma, "nomn" if unit_gender(unit) == "femn" else case, "plur").split()[0]
    return [_COUNT_FORMS.get(word, word) if number == "plur" else word for word in words] + fixed.split()


def _look_up(tokens: Tokens, at: int, table: dict[str, str]) -> tuple[str, int]:
    """Return the longest key that is written at `at`, if any, and the position after it and its dot."""
    for length in (3, 2, 1):
        written, end = " ".join(tokens[at + offset].key for offset in range(length)), at + length
        if written[-1:] in ("2", "3") and not tokens[at + 1].glued:
            continue  # 5 м 3 см
        # In 5 л. С водой the capital starts a sentence.
        starts_sentence = length == 3 and tokens[at + 2].text.istitle()
        if written in table and not tokens.hyphen_at(end) and not starts_sentence:
            is_short = tokens[end - 1].kind == "word" and written not in _WHOLE_WORDS
            return written, end + (is_short and tokens[end].text == ".")
    return "", at

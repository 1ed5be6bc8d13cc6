"""The declension of numerals. Cases and genders have OpenCorpora's names; "plur" serves as a gender."""

import re

from morphgrid.languages.numerals import roman_value, summands

CASES = ("nomn", "gent", "datv", "accs", "ablt", "loct")
GENDERS = ("masc", "femn", "neut", "plur")

_SOFT = "ь и и ь ью и"
_TENS = "ьдесят идесяти идесяти ьдесят ьюдесятью идесяти"
_HUNDREDS = "ьсот исот истам ьсот ьюстами истах"
# For each value: the cardinal's stem, its endings in the order of CASES, and the ordinal.
_WORDS = {
    0: ("нол", "ь я ю ь ём е", "нулевой"),
    1: ("од", "ин ного ному ин ним ном", "первый"),
    2: ("дв", "а ух ум а умя ух", "второй"),
    3: ("тр", "и ёх ём и емя ёх", "третий"),
    4: ("четыр", "е ёх ём е ьмя ёх", "четвёртый"),
    5: ("пят", _SOFT, "пятый"),
    6: ("шест", _SOFT, "шестой"),
    7: ("сем", _SOFT, "седьмой"),
    8: ("вос", "емь ьми ьми емь емью ьми", "восьмой"),
    **{
        value: (stem, _SOFT, stem + "ый")
        for value, stem in zip(
            (*range(9, 21), 30),
            ("девят", "десят", "одиннадцат", "двенадцат", "тринадцат", "четырнадцат", "пятнадцат",
             "шестнадцат", "семнадцат", "восемнадцат", "девятнадцат", "двадцат", "тридцат"),
            strict=True,
        )
    },
    40: ("соро", "к ка ка к ка ка", "сороковой"),
    50: ("пят", _TENS, "пятидесятый"),
    60: ("шест", _TENS, "шестидесятый"),
    70: ("сем", _TENS, "семидесятый"),
    80: ("вос", "емьдесят ьмидесяти ьмидесяти емьдесят емьюдесятью ьмидесяти", "восьмидесятый"),
    90: ("девяност", "о а а о а а", "девяностый"),
    100: ("ст", "о а а о а а", "сотый"),
    200: ("дв", "ести ухсот умстам ести умястами ухстах", "двухсотый"),
    300: ("тр", "иста ёхсот ёмстам иста емястами ёхстах", "трёхсотый"),
    400: ("четыр", "еста ёхсот ёмстам еста ьмястами ёхстах", "четырёхсотый"),
    500: ("пят", _HUNDREDS, "пятисотый"),
    600: ("шест", _HUNDREDS, "шестисотый"),
    700: ("сем", _HUNDREDS, "семисотый"),
    800: ("вос", "емьсот ьмисот ьмистам емьсот емьюстами ьмистах", "восьмисотый"),
    900: ("девят", _HUNDREDS, "девятисотый"),
}  # fmt: skip
_GENDERED = {
    (1, "femn"): "на ной ной ну ной ной",
    (1, "neut"): "но ного ному но ним ном",
    (1, "plur"): "ни них ним ни ними них",
    (2, "femn"): "е ух ум е умя ух",
}
_SCALES = {10**12: "триллион", 10**9: "миллиард", 10**6: "миллион", 10**3: "тысяч"}
_SCALE_ENDINGS = {
    ("masc", "sing"): ",а,у,,ом,е",
    ("masc", "plur"): "ы,ов,ам,ы,ами,ах",
    ("femn", "sing"): "а,и,е,у,ей,е",
    ("femn", "plur"): "и,,ам,и,ами,ах",
}
# For each gender: the usual endings, and those of третий.
_ORDINAL_ENDINGS = {
    "masc": ("ый ого ому ый ым ом", "ий ьего ьему ий ьим ьем"),
    "femn": ("ая ой ой ую ой ой", "ья ьей ьей ью ьей ьей"),
    "neut": ("ое ого ому ое ым ом", "ье ьего ьему ье ьим ьем"),
    "plur": ("ые ых ым ые ыми ых", "ьи ьих ьим ьи ьими ьих"),
}
_IN_COMPOUNDS = {1: "одно", 90: "девяносто", 100: "сто", 1000: "тысяче"}
_ROMAN = re.compile("X{0,3}(?:IX|IV|V?I{0,3})|XL(?:IX|IV|V?I{0,3})|LX{0,3}(?:IX|IV|V?I{0,3})")


def counted_form(value: int, case: str) -> tuple[str, str]:
    """Return the case and number of a noun counted by `value`: один дом, два дома, пять домов, пяти домам."""
    last = 0 if 11 <= value % 100 <= 14 else value % 10
    if last == 1:
        return case, "sing"
    if case in ("nomn", "accs") or value % 1000 == 0:
        return "gent", "sing" if 2 <= last <= 4 else "plur"
    return case, "plur"


def cardinal(value: int, case: str = "nomn", gender: str = "masc") -> list[str]:
    """Return the words of a cardinal number in a case and gender: двадцати пяти."""
    words: list[str] = []
    for scale, stem in _SCALES.items():
        count, value = divmod(value, scale)
        if count:
            scale_gender = "femn" if scale == 1000 else "masc"
            # A leading тысяча goes without одна.
            if words or count != 1 or scale != 1000:
                words += cardinal(count, case, scale_gender)
            scale_case, number = counted_form(count, case)
            words.append(stem + _SCALE_ENDINGS[scale_gender, number].split(",")[CASES.index(scale_case)])
    for part in summands(value) or ([] if words else [0]):
        stem, endings, _ = _WORDS[part]
        words.append(stem + _GENDERED.get((part, gender), endings).split()[CASES.index(case)])
    return words


def ordinal(value: int, case: str = "nomn", gender: str = "masc") -> list[str]:
    """Return the words of an ordinal number. Only the last declines: тысяча восемьсот двенадцатому."""
    if value % 1000 or not value:
        last = summands(value % 1000)[-1] if value else 0
        word = _WORDS[last][2]
    else:
        scale = max(scale for scale in _SCALES if value % scale == 0)
        count = value // scale % 1000
        last = count * scale
        word = (compound_stem(count) if count > 1 else "") + _SCALES[scale] + "ный"
    ending = _ORDINAL_ENDINGS[gender][last == 3].split()[CASES.index(case)]
    head = cardinal(value - last) if value > last else []
    return [*head, word if ending == "ый" else word[:-2] + ending]


def fraction(numerator: int, denominator: int, case: str) -> list[str]:
    """Return the words of a fraction in a case: одна вторая, трёх четвёртых."""
    return cardinal(numerator, case, "femn") + ordinal(denominator, *_feminine_form(numerator, case))


def whole_part(value: int, case: str) -> list[str]:
    """Return the words of the whole part of a decimal in a case: одна целая, двух целых."""
    return [*cardinal(value, case, "femn"), adjective_forms("цел")[_feminine_form(value, case)]]


def adjective_forms(stem: str) -> dict[tuple[str, str], str]:
    """Return the forms of an adjective in -ый, by case and gender."""
    return {
        (case, gender): stem + ending
        for gender in GENDERS
        for case, ending in zip(CASES, _ORDINAL_ENDINGS[gender][0].split(), strict=True)
    }


def compound_stem(value: int) -> str:
    """Return a number from 1 to 1000 as the first part of a word: двадцатипяти(летний)."""
    parts = [value] if value == 1000 else summands(value)
    return "".join(_IN_COMPOUNDS.get(part) or cardinal(part, "gent")[0] for part in parts)


def roman(text: str) -> int | None:
    """Return the value of a Roman numeral up to LXXXIX, perhaps with Cyrillic Х. A lone L is a letter."""
    text = text.replace("Х", "X").replace("І", "I")
    return roman_value(text) if text not in ("", "L") and _ROMAN.fullmatch(text) else None


def _feminine_form(value: int, case: str) -> tuple[str, str]:
    noun_case, _ = counted_form(value, case)
    return noun_case, "femn" if value % 10 == 1 and value % 100 != 11 else "plur"

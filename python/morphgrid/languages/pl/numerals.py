"""Polish cardinals and ordinals in every case and gender. Categories are named as in the NKJP tagset."""

import re

from morphgrid.languages.numerals import roman_value, summands

CASES = ("nom", "gen", "dat", "acc", "inst", "loc")

_VALUES = [*range(1, 20), *range(20, 100, 10), *range(100, 1000, 100)]


def _table(words: str) -> dict[int, str]:
    return dict(zip(_VALUES, words.split(), strict=True))


_PLAIN = _table(
    "jeden dwa trzy cztery pięć sześć siedem osiem dziewięć dziesięć jedenaście dwanaście trzynaście "
    "czternaście piętnaście szesnaście siedemnaście osiemnaście dziewiętnaście dwadzieścia trzydzieści "
    "czterdzieści pięćdziesiąt sześćdziesiąt siedemdziesiąt osiemdziesiąt dziewięćdziesiąt sto dwieście "
    "trzysta czterysta pięćset sześćset siedemset osiemset dziewięćset"
)
_OBLIQUE = _table(
    "jeden dwóch trzech czterech pięciu sześciu siedmiu ośmiu dziewięciu dziesięciu jedenastu dwunastu "
    "trzynastu czternastu piętnastu szesnastu siedemnastu osiemnastu dziewiętnastu dwudziestu trzydziestu "
    "czterdziestu pięćdziesięciu sześćdziesięciu siedemdziesięciu osiemdziesięciu dziewięćdziesięciu stu "
    "dwustu trzystu czterystu pięciuset sześciuset siedmiuset ośmiuset dziewięciuset"
)
_ORDINAL = _table(
    "pierwszy drugi trzeci czwarty piąty szósty siódmy ósmy dziewiąty dziesiąty jedenasty dwunasty trzynasty "
    "czternasty piętnasty szesnasty siedemnasty osiemnasty dziewiętnasty dwudziesty trzydziesty czterdziesty "
    "pięćdziesiąty sześćdziesiąty siedemdziesiąty osiemdziesiąty dziewięćdziesiąty setny dwusetny "
    "trzechsetny czterechsetny pięćsetny sześćsetny siedemsetny osiemsetny dziewięćsetny"
)
_IRREGULAR = {
    (2, "dat"): "dwóm", (3, "dat"): "trzem", (4, "dat"): "czterem",
    (2, "inst"): "dwoma", (3, "inst"): "trzema", (4, "inst"): "czterema",
}  # fmt: skip
_COMBINING = {1: "jedno", 2: "dwu", 3: "trzy", 4: "cztero"}
# Singular, then plural, in the order of CASES.
_THOUSAND = (
    "tysiąc tysiąca tysiącowi tysiąc tysiącem tysiącu tysiące tysięcy tysiącom tysiące tysiącami tysiącach"
)
_MILLION = "{0} {0}a {0}owi {0} {0}em {1} {0}y {0}ów {0}om {0}y {0}ami {0}ach"
_SCALES = {
    10**12: _MILLION.format("bilion", "bilionie").split(),
    10**9: _MILLION.format("miliard", "miliardzie").split(),
    10**6: _MILLION.format("milion", "milionie").split(),
    10**3: _THOUSAND.split(),
}
_ADJECTIVE = {
    "m1": "y ego emu ego ym ym", "m2": "y ego emu ego ym ym", "m3": "y ego emu y ym ym",
    "f": "a ej ej ą ą ej", "n": "e ego emu e ym ym", "pl": "e ych ym e ymi ych",
}  # fmt: skip
_ROMAN = re.compile("M{0,3}(?:CM|CD|D?C{0,3})(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})")


def adjective(lemma: str, case: str, gender: str) -> str:
    """Inflect an adjective in -y or -i. The gender `pl` is the plural that is not masculine personal."""
    ending = _ADJECTIVE[gender].split()[CASES.index(case)]
    if lemma.endswith("y"):
        return lemma[:-1] + ending
    hard = lemma[-2] in "kg" and ending in "aą"  # druga, but trzecia
    return (lemma[:-1] if hard else lemma) + ending.removeprefix("y")


def counted(value: int, case: str, gender: str) -> tuple[str, str]:
    """Return the number and case of a counted noun: jeden dom, dwa domy, pięć domów, pięciu domach."""
    if value == 1:
        return "sg", case
    few = value % 10 in (2, 3, 4) and value % 100 not in (12, 13, 14) and gender != "m1"
    return "pl", "gen" if value % 1000 == 0 or (case in ("nom", "acc") and not few) else case


def cardinal(value: int, case: str = "nom", gender: str = "m3") -> list[str]:
    """Return the words of a cardinal number in a case and gender: dwudziestu pięciu."""
    if value == 0:
        return [["zero", "zera", "zeru", "zero", "zerem", "zerze"][CASES.index(case)]]
    if value == 1:
        return [{"jedny": "jeden", "jedne": "jedno"}.get(word := adjective("jedny", case, gender), word)]
    words = []
    for scale, names in _SCALES.items():
        count, value = divmod(value, scale)
        if count:
            number, its_case = counted(count, case, "m3")
            words += cardinal(count, case) if count > 1 else []
            words.append(names[CASES.index(its_case) + len(CASES) * (number == "pl")])
    return words + [_simple(part, case, gender) for part in summands(value)]


def collective(value: int, case: str) -> list[str]:
    """Return the collective numeral, used for children and plural-only nouns: dwoje, z pięciorgiem."""
    words, last = cardinal(value, case, "n"), summands(value % 1000)[-1:]
    if not last or not 1 < last[0] < 100:
        return words
    stem = {2: "dwoj", 3: "troj", 4: "czwor"}.get(last[0]) or _OBLIQUE[last[0]][:-1] + "or"
    plain = "e" if stem.endswith("j") else "o"
    return [*words[:-1], stem + (plain, "ga", "gu", plain, "giem", "gu")[CASES.index(case)]]


def _simple(value: int, case: str, gender: str) -> str:
    if case in ("nom", "acc") and gender != "m1":
        return "dwie" if (value, gender) == (2, "f") else _PLAIN[value]
    if (value, case, gender) == (2, "inst", "f"):
        return "dwiema"
    if case == "inst" and 5 <= value <= 100:
        return _OBLIQUE[value][:-1] + "oma"
    return _IRREGULAR.get((value, case), _OBLIQUE[value])


def combining(value: int) -> str:
    """Return a number from 1 to 999 as the first part of a compound: pięcio|letni, dwudziestodwu|letni."""
    return "".join(
        _COMBINING.get(part) or (_OBLIQUE[part][:-1] + "o" if part < 100 else _OBLIQUE[part])
        for part in summands(value)
    )


def ordinal(value: int, case: str = "nom", gender: str = "m3") -> list[str]:
    """Return the words of an ordinal up to 999,999. Only tens and units decline: sto dwudziesty trzeci."""
    if value % 1000 == 0:
        lemma = (combining(value // 1000) if value > 1000 else "") + "tysięczny" if value else "zerowy"
        return [adjective(lemma, case, gender)]
    last = value % 100 or value % 1000
    lead = cardinal(value - last) if value > last else []
    return lead + [adjective(_ORDINAL[part], case, gender) for part in summands(last)]


def roman(text: str) -> int | None:
    """Return the value of a Roman numeral, or None if the text is not one."""
    return roman_value(text) if text and _ROMAN.fullmatch(text) else None

"""Numbers in a language without rules, in the dictionary form that num2words gives."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from morphgrid.languages.word_lists import by_word, word_set

_NUM2WORDS_CODES = {"kk": "kz", "nb": "no"}
_DECIMAL_POINT = word_set("am ar bn cy en fa he ja kn ko te th")
# The other languages with a decimal comma separate thousands with a space only.
_DOT_IN_THOUSANDS = word_set("az ca da de es id is it nl pt ro sl sr tet tr vi")
_DOT_AFTER_ORDINAL = word_set("cs da de fi hu is lv no sk sl sr tr")
_YEAR_IS_ORDINAL = word_set("az be kz lt lv sr tg uk")
_ONE_HAS_ONE_FORM = word_set("az en eo fa fi hu id ja kz tg th tr vi")
# Before these conjunctions and prepositions, 1 counts nothing, so it needs no gender: premere 1 per.
_AFTER_BARE_ONE = {
    "it": "per e o oppure se a", "es": "para y o si a", "ca": "per i o si a", "pt": "para e ou se a",
    "fr": "pour et ou si à", "de": "für und oder um bis", "nl": "voor en of om tot",
}  # fmt: skip
_POINT_WORDS = by_word(
    ("point", "en"), ("virgola", "it"), ("virgule", "fr"), ("coma", "es ca"), ("vírgula", "pt"),
    ("virgulă", "ro"), ("komma", "de nl sv da no is"), ("pilkku", "fi"), ("virgül", "tr"), ("кома", "uk"),
    ("коска", "be"), ("koma", "id"), ("komo", "eo"), ("kablelis", "lt"), ("komats", "lv"), ("zapeta", "sr"),
    ("phẩy", "vi"),
)  # fmt: skip
_DECIMALS_ONE_BY_ONE = word_set("en de id")
# Where num2words departs from the standard spelling: yirmi bir, ettusen, centoventitré.
_RESPELT = {
    "tr": ("(?=bi[nr]|iki|üç|dört|beş|alt|ye[dt]|sek|dok|(?<!ily)on|yirmi|otuz|kırk|elli|yüz|mily)", " "),
    "sv": ("ttt", "tt"),
    "it": (r"\Btre\b", "tré"),
}  # fmt: skip
# From these values on, num2words gives another number's words, or never returns.
_FIRST_WRONG = {"am": 10**6, "cy": 10**9, "tet": 10**8}
# In these languages num2words drops the "one" of 11 000 or 101 001, so it gets three digits at a time.
_SCALES = {"az": ("min", "milyon", "milyard"), "tr": ("bin", "milyon", "milyar")}
_LONGEST_UNGROUPED = 6
_SPACED = re.compile(r"(?<![\w.,])(?<!\d )[1-9]\d{0,2}(?: \d{3}){1,3}(?!\d| \d)")


@cache
def _converter(code: str) -> Callable[[int], str] | None:
    from num2words import CONVERTER_CLASSES, num2words

    return (lambda value: str(num2words(value, lang=code))) if code in CONVERTER_CLASSES else None


@lru_cache(maxsize=50_000)
def _cardinal(value: int, code: str) -> str | None:
    if value >= _FIRST_WRONG.get(code, value + 1):
        return None
    if value >= 1000 and code in _SCALES:
        return _by_groups(value, code)
    convert = _converter(code)
    try:
        words = convert(value) if convert else None
    except (ArithmeticError, LookupError, TypeError, ValueError):  # some languages stop at some numbers
        return None
    return re.sub(*_RESPELT[code], words) if words and code in _RESPELT else words


def _by_groups(value: int, code: str) -> str:
    words: list[str] = []
    for scale in ("", *_SCALES[code]):
        value, group = divmod(value, 1000)
        if group:
            is_bare = group == 1 and scale == _SCALES[code][0]  # bin, but bir milyon
            words[:0] = [scale] if is_bare else [f"{_cardinal(group, code)} {scale}"]
    return " ".join(words)


def _differs_as_year(value: int, code: str) -> bool:
    """Return whether the number is read differently as a year: nineteen eighty-four."""
    from num2words import num2words

    if code in _YEAR_IS_ORDINAL:
        return value % 500 > 0
    if code in ("en", "de", "nl", "sv", "da", "no", "is"):
        return value < 2000 or bool(num2words(value, lang=code, to="year") != _cardinal(value, code))
    return False


class Digits:
    """A reader of one language's numbers. A number that num2words has no words for gives None."""

    def __init__(self, code: str) -> None:
        self._code = code = _NUM2WORDS_CODES.get(code, code)
        point = r"\." if code in _DECIMAL_POINT else ","
        group = "," if code in _DECIMAL_POINT else "[._]" if code in _DOT_IN_THOUSANDS else "_"
        self._number = re.compile(
            rf"([1-9]\d{{0,2}}(?:(?:_|{group})\d{{3}}){{1,3}}|(?!0\d)\d{{1,{_LONGEST_UNGROUPED}}})"
            rf"(?:{point}(\d{{1,6}}))?"
        )

    def grouped(self, text: str) -> str:
        """Make one token of a number with spaces between its thousands."""
        return _SPACED.sub(lambda match: match[0].replace(" ", "_"), text)

    def number(self, token: str) -> str | None:
        """Read a whole number or a decimal, written with the language's separators."""
        match = self._number.fullmatch(token)
        whole = match and _cardinal(int(re.sub(r"\D", "", match[1])), self._code)
        if not match or not whole or not match[2]:
            return whole or None
        by_digits = self._code in _DECIMALS_ONE_BY_ONE or len(match[2]) > 2
        point, rest = _POINT_WORDS.get(self._code), self.run(match[2], by_digits)
        return f"{whole} {point} {rest}" if point and rest else None

    def run(self, digits: str, one_by_one: bool = False) -> str | None:
        """Read digits that may be a code, such as 007 or a telephone number."""
        one_by_one |= len(digits) > 4 or int(digits[0]) == 0
        words = [_cardinal(int(part), self._code) for part in (digits if one_by_one else [digits])]
        return " ".join(filter(None, words)) if all(words) else None

    def is_in_doubt(self, token: str, marks: str, following: str) -> bool:
        """Return whether `number` may be wrong, given the marks after the token and the next word."""
        if marks.startswith(".") and following:
            return following[0].islower() or (self._code in _DOT_AFTER_ORDINAL and len(token) < 4)
        if token == "1" and not marks and following[:1].isalpha() and self._code not in _ONE_HAS_ONE_FORM:
            return following.lower() not in _AFTER_BARE_ONE.get(self._code, "").split()
        return token.isdecimal() and 1100 <= int(token) < 2100 and _differs_as_year(int(token), self._code)

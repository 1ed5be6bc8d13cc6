"""Converting GlobalPhone's romanised text to native letters. The tables are keyed by its language codes."""

import re
from functools import cache

_TABLES = {
    "RU": "a а b б w в g г d д ye е yo ё jscH ж z з i и j й k к l л m м n н o о p п r р s с t т u у f ф h х "
    "ts ц tS ц tscH ч sch ш schTsch щ Q ъ q ъ i2 ы ~ ь e э yu ю ya я",
    "PL": "a~ ą e~ ę c1 ć l1 ł n1 ń o1 ó s1 ś z1 ź z0 ż",
}


def to_native(text: str, code: str) -> str:
    """Convert romanised text to native lower-case letters. A language without a table is left as it is."""
    if code not in _TABLES:
        return text
    letters, pattern = _rules(code)
    return pattern.sub(lambda match: letters[match[0]], text).lower()


@cache
def _rules(code: str) -> tuple[dict[str, str], re.Pattern[str]]:
    fields = _TABLES[code].split()
    letters = dict(zip(fields[::2], fields[1::2], strict=True))
    letters |= {key[0].upper() + key[1:]: letter for key, letter in letters.items()}
    # Match the longest spelling first, except ts before c, since c alone is no letter: otschyel~nik is
    # отшельник.
    keys = sorted(letters, key=len, reverse=True)
    return letters, re.compile("|".join(re.escape(key) + "(?!c)" * (key.lower() == "ts") for key in keys))

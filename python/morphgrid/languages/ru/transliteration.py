"""Respelling a word in Latin or another Cyrillic alphabet, roughly as a Russian speaker says it.

Latin letters are read mostly as in English, the commonest source. The result only has to be close enough for
alignment.
"""

import re
import unicodedata

_VOWEL = re.compile("[aeiouy]")
_CONSONANT = "[b-df-hj-np-tv-xz]"
_NAMES = "эй би си ди и эф джи эйч ай джей кей эл эм эн оу пи кью ар эс ти ю ви даблю экс уай зед"
_LETTER_NAMES = dict(zip("abcdefghijklmnopqrstuvwxyz", _NAMES.split(), strict=True))
# At each place in the word, the first pattern that matches is taken.
_RULES = (
    ("tion", "шн"), ("igh", "ай"), ("sch|sh", "ш"), ("t?ch", "ч"), ("zh", "ж"), ("kh", "х"), ("ph", "ф"),
    ("^th", "з"), ("th", "с"), ("ck", "к"), ("qu", "кв"), ("wh", "в"), ("c(?=[eiy])", "с"),
    ("oo", "у"), ("ee|ea", "и"), ("ou", "у"), ("ow", "оу"), ("ew", "ью"), ("a[iy]|ey", "ей"), ("oy", "ой"),
    ("y[ou]u?", "ю"), ("ya", "я"), ("y(?=e)", "й"),
    # A silent final e lengthens the vowel before it: game, time.
    (f"a(?={_CONSONANT}e$)", "ей"), (f"i(?={_CONSONANT}e$)|^i$", "ай"), (f"(?<=..{_CONSONANT})e$", ""),
    ("^e", "э"),
    *zip("abcdefghiklmnopqrstuvwyz", "абкдефгхиклмнопкрстуввиз", strict=True), ("j", "дж"), ("x", "кс"),
    *zip("іїєґўјљњћђџ", ("и", "йи", "е", "г", "у", "й", "ль", "нь", "ч", "дж", "дж"), strict=True),
)  # fmt: skip
_PATTERN = re.compile("|".join(f"({pattern})" for pattern, _ in _RULES))
_RUSSIAN = re.compile("[а-я]+")


def respelled(word: str) -> list[str]:
    """Respell one foreign word as Russian words. The list is empty if it is in another script."""
    word = "".join(sign if sign in "йїў" else unicodedata.normalize("NFKD", sign)[0] for sign in word)
    if not _VOWEL.search(word) and set(word) <= _LETTER_NAMES.keys():  # bbc
        return [_LETTER_NAMES[letter] for letter in word]
    russian = _PATTERN.sub(lambda match: _RULES[(match.lastindex or 1) - 1][1], word)
    return [russian] if _RUSSIAN.fullmatch(russian) else []

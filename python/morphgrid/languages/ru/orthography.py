"""Respelling a word in modern Russian, despite stress marks, Latin look-alikes or pre-1918 letters."""

import re
import unicodedata

from morphgrid.languages.base import STRESS
from morphgrid.languages.ru.dictionary import analyses

VOWELS = "аеёиоуыэюя"
_GRAVE = "\N{COMBINING GRAVE ACCENT}"
_LOOK_ALIKES = str.maketrans("aceopxykABCEHKMOPTXYiI", "асеорхукАВСЕНКМОРТХУіІ")
_OLD_LETTERS = str.maketrans("ѣіѳѵ", "еифи")
# Before 1918 і stood before a vowel or й, and in міръ. Elsewhere it is Ukrainian or Belarusian.
_FOREIGN_I = re.compile(f"і(?!{STRESS}?[{VOWELS}ѣй])(?!(?<=мі)р)")
_PRE_REFORM = re.compile(r"[ѣѢѳѲѵѴъЪіi](?:(?<=[ѣѢѳѲѵѴ])|(?<=\w[ъЪ])\b|(?<=[а-я][іi])[аеийоюя])")
_OLD_WORDS = {"ея": "её", "нея": "неё", "оне": "они", "одне": "одни", "однех": "одних", "однем": "одним"}
_OLD_FORMS = [
    (re.compile(old), new)
    for old, new in (
        ("(?<=[жшчщ])аго(?=(ся)?$)", "его"),  # лучшаго
        ("аго$", "ого"),  # новаго
        ("яго$", "его"),  # синяго
        ("(?<=[ыи])я(?=(ся)?$)", "е"),  # новыя, русскія
        ("(?:(?<=бе)|(?<=ра)|(?<=^и)|(?<=во)|(?<=ни)|(?<=чере))з(?=[кпстфхцчшщ])", "с"),  # разсказъ
    )
]
_STRESS_BEFORE = re.compile(rf"\+([{VOWELS}])")
_STRAY_STRESS = re.compile(f"(?<![{VOWELS}]){STRESS}")
_HARD_SIGN = re.compile("(?<=[бвдзнстх])'(?=[еёюя])")
_SPELLING = re.compile(f"[а-яё][а-яё{STRESS}]*")
_MODERN = re.compile("[а-яёА-ЯЁ]++(?<![ъЪ])")
_CYRILLIC = re.compile("[а-яёА-ЯЁѣѢ]")


def is_pre_reform(text: str) -> bool:
    """Return whether the text has letters or endings of the spelling before 1918."""
    return _PRE_REFORM.search(text) is not None


def spelling(word: str) -> str | None:
    """Respell a word without hyphens in lower-case modern letters; return None if it is not Russian."""
    if _MODERN.fullmatch(word):
        return word.lower()
    if not _CYRILLIC.search(word):
        return None
    # Decomposition splits the Latin ó of чтó, or the ë of ещë, into a look-alike letter and a mark.
    word = unicodedata.normalize("NFD", word).translate(_LOOK_ALIKES).replace(_GRAVE, STRESS)
    word = unicodedata.normalize("NFC", word.lower())
    if _FOREIGN_I.search(word):
        return None
    word = _STRESS_BEFORE.sub(rf"\1{STRESS}", word.translate(_OLD_LETTERS))
    # An apostrophe is a typewriter's ъ (под'езд) or is silent (д'Артаньян).
    word = _HARD_SIGN.sub("ъ", word).replace("'", "")
    word = _STRAY_STRESS.sub("", word).rstrip("ъ")
    return word if _SPELLING.fullmatch(word) else None


def modern_form(word: str) -> str:
    """Give a word of a pre-1918 text today's ending and prefix, where the dictionary confirms them."""
    if word in _OLD_WORDS:
        return _OLD_WORDS[word]
    modern = word
    for old, new in _OLD_FORMS:
        for form in dict.fromkeys((modern, word)):
            changed = old.sub(new, form)
            if changed != form and not _is_current(word) and analyses(changed):
                return changed
        modern = old.sub(new, modern)
    return word


def _is_current(word: str) -> bool:
    return any("Arch" not in analysis.tag for analysis in analyses(word))

"""Which words with a vowel are said letter by letter: ГИБДД and МГУ are, but МИД and ЗАГС are not.

Words reach the lexicon in lower case, so the dictionary and the word's shape have to decide.
"""

import re

from morphgrid.languages.ru.dictionary import analyses
from morphgrid.languages.word_lists import by_word

_LONGEST = 6
_V, _C = "[аеиоуэюя]", "[бвгджзклмнпрстфхцчшщ]"
# Clusters that can open and close a syllable.
_ONSET = f"[сзвш]?{_C}?[рлв]?"
_CODA = rf"[лрмн]?(?:({_C})\1|{_C}[рлмнсз]?|ст[вр]?|с[кп]|[кпфхш]т|кх|зд|[тд][чжцш])?"
# With no vowel between consonants, an abbreviation is spelt even if it could be said: УК, ЦРУ, ОБСЕ.
_OPEN = re.compile(f"{_V}*{_C}*{_V}?")
_CLOSED = re.compile(f"{_C}+{_V}(?!(?:{_CODA})$){_C}+")
# Shapes that no name or interjection has, so an unlisted word of this shape is spelt: ОМВД, РУВД, ИНН.
_UNSAYABLE = re.compile(
    rf"{_V}(?!(?:{_CODA})$){_C}{{3,}}|(?!{_ONSET}{_V}){_C}{{3,}}{_V}|{_C}{_V}вд|{_V}(?P<twice>[нпт])(?P=twice)"
)
# These can be said, but are abbreviations more often than names or interjections: ОМС, СВО, but not упс.
_LIKELY = re.compile(rf"(?![оу]пс|.х|э[км]|.(.)\1){_V}{_C}{{2}}|(?![бх]){_C}{{2}}[оу]")
_EXCEPTIONS = by_word((1.0, "сша мгу"), (0.0, "сми оон аэс узи эко юар ас"))
_ALSO_A_WORD = 0.6


def spelt_share(word: str) -> float:
    """Return the probability that the plain word is said letter by letter."""
    if word in _EXCEPTIONS:
        return _EXCEPTIONS[word]
    if not 2 <= len(word) <= _LONGEST or not (_OPEN.fullmatch(word) or _CLOSED.fullmatch(word)):
        return 0.0
    # The plural of a first name is rarer than any abbreviation: ИНН.
    tags = [found.tag.grammemes for found in analyses(word) if not {"Name", "plur"} <= found.tag.grammemes]
    if not tags:
        return 1.0 if _UNSAYABLE.fullmatch(word) else _ALSO_A_WORD * bool(_LIKELY.fullmatch(word))
    if not {"NOUN", "Abbr", "Fixd"} <= tags[0]:
        return 0.0
    if all("Abbr" in tag for tag in tags):
        return 1.0
    return _ALSO_A_WORD if len(word) == 2 else 0.0  # ук, but not сто

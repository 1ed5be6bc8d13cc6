"""Case and word boundaries, where a language departs from Unicode's defaults."""

import re
import unicodedata

from morphgrid.languages.word_lists import by_word

_DOTTED_I = frozenset({"tr", "az", "crh", "gag", "tt", "kaa"})
_LETTER = r"[^\W\d_]"
# Marks that stand inside a word: EU:n, col·legi, צה״ל. Each is rewritten as its usual form.
_INNER_MARKS = by_word(
    ((re.compile(f"(?<={_LETTER}):(?={_LETTER})"), ":"), "fi sv se smn"),
    ((re.compile("(?<=l)[·•∙‧.](?=l)"), "·"), "ca"),
    ((re.compile("(?<=[ns])·(?=h)"), "·"), "oc"),
    ((re.compile(f'(?<={_LETTER})["״](?={_LETTER})'), "״"), "he yi"),
)
# What is typed for an apostrophe inside a word: п`ять, o‘zbek.
_APOSTROPHE = re.compile(f"(?<={_LETTER})[`´‘′׳](?={_LETTER})")
# Armenian writes its question and stress marks above a word's vowel.
_ARMENIAN_MARKS = re.compile("[՛՜՞]")
_ENDS = ".!?…؟।。！？۔։።"


class Writing:
    """A language's rules for changing case, and for the marks that stand inside its words."""

    def __init__(self, code: str) -> None:
        self._code = code
        self._inner = _INNER_MARKS.get(code)
        self.sentence_ends = _ENDS + ";" * (code == "el")  # the Greek question mark

    def upper(self, text: str) -> str:
        return (text.replace("i", "İ") if self._code in _DOTTED_I else text).upper()

    def lower(self, text: str) -> str:
        """Return the text in lower case, with one spelling for each letter and apostrophe."""
        text = text.replace("I", "ı") if self._code in _DOTTED_I else text
        text = text.replace("İ", "i").lower().replace("ŀ", "l·")
        text = text.replace("ʻ", "'") if self._code == "uz" else text
        return unicodedata.normalize("NFC", _ARMENIAN_MARKS.sub("", _APOSTROPHE.sub("'", text)))

    def inner_marks(self, lowered: str) -> dict[int, str]:
        """Return the marks that belong to a word, by their positions."""
        if not self._inner:
            return {}
        return {match.start(): self._inner[1] for match in self._inner[0].finditer(lowered)}

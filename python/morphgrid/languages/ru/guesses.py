"""The likeliest words for a token of a transcript that the rules cannot read."""

import re
import unicodedata

from morphgrid.languages.ru.numerals import cardinal, ordinal, roman
from morphgrid.languages.ru.tokens import Tokens

_SIGNS = {
    "+": "плюс", "±": "плюс минус", "=": "равно", "×": "на", "&": "и", "%": "процентов", "°": "градусов",
    "№": "номер", "§": "параграф", "$": "долларов", "€": "евро", "£": "фунтов", "₽": "рублей",
}  # fmt: skip
_GROUP = re.compile("0|[1-9][0-9]{0,8}")


def guess(tokens: Tokens, at: int) -> list[str]:
    """Return the likeliest words for the token at `at`. An emoji or an unknown symbol gives none.

    Digits are read group by group (007, 555-35-35), and a foreign word stays as it is written.
    """
    token = tokens[at]
    if token.kind == "word":
        return [token.spelling]
    if token.kind == "number":
        digits = unicodedata.normalize("NFKC", token.text)
        return [word for group in _GROUP.findall(digits) for word in cardinal(int(group))]
    if token.kind != "foreign":
        return _SIGNS.get(token.text, "").split()
    follows_name = tokens[at - 1].kind == "word" and tokens[at - 1].text.istitle()
    is_numeral = len(token.text) > 1 or (follows_name and tokens[at + 1].kind != "foreign")
    if is_numeral and (value := roman(token.text)):
        return ordinal(value)
    # Emoji such as ℹ are letters to Unicode.
    letters = filter(str.isalpha, unicodedata.normalize("NFC", token.text.lower()))
    return "".join(letter for letter in letters if not "\u2100" <= letter <= "\u214f").split()

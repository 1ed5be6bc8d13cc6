"""A literal reading of transcript tokens that the rules cannot read. It is trained on and scored."""

import re

from morphgrid.languages.pl.numerals import cardinal

_SYMBOLS = {
    "%": "procent", "‰": "promil", "+": "plus", "&": "i", "=": "równa się", "×": "razy", "§": "paragraf",
    "°": "stopni", "$": "dolarów", "€": "euro", "£": "funtów", "@": "małpa", "½": "pół", "¼": "ćwierć",
    "¾": "trzy czwarte", "№": "numer",
}  # fmt: skip
_PIECE = re.compile(r"[0-9]+|[^\W\d_²³¼-¾]+|\S")
_LONGEST_NUMBER = 4


def verbatim(token: str) -> list[str]:
    """Read a token with its letters as written and its digits by groups: mp3, 007. An emoji is silent."""
    words = []
    for piece in _PIECE.findall(re.sub("['\u0300-\u036f]", "", token.replace("İ", "i").lower())):
        if piece.isascii() and piece.isdigit():
            rest = piece.lstrip("0")
            groups = ["0"] * (len(piece) - len(rest)) + ([rest] if len(rest) <= _LONGEST_NUMBER else [*rest])
            words += [word for group in groups if group for word in cardinal(int(group))]
        else:
            words += [piece] if piece.isalpha() else _SYMBOLS.get(piece, "").split()
    return words

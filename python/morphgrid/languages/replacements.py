"""A user's table of written forms and what is said for them. It applies before a language's own rules."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import regex

from morphgrid.errors import UserError
from morphgrid.files import read_lines
from morphgrid.languages.base import Language
from morphgrid.languages.cleaning import decode

# A number is one token, so that a row for 5 leaves 3,5 and 5 000 alone.
_TOKEN = regex.compile(r"\d{1,3}(?: \d{3})+\b|\d+(?:[.,:/]\d+)+|[\p{L}\p{M}\d]+|\X(?<!\s)")
_HEADER = ["written", "said"]


def _key(tokens: Sequence[str]) -> tuple[str, ...]:
    """Return a key that ignores case, even in Turkish, where I pairs with ı and İ with i."""
    return tuple(token.replace("İ", "i").upper().casefold() for token in tokens)


class Replacements:
    """Replaces whole tokens in any case, the longest match first. What it puts in is not replaced again."""

    def __init__(self, rows: Mapping[tuple[str, ...], str], language: Language) -> None:
        self._upper = language.upper
        self._exact = rows
        self._any_case = {_key(written): spoken for written, spoken in reversed(list(rows.items()))}
        self._longest: dict[str, int] = {}
        for key in self._any_case:
            self._longest[key[0]] = max(len(key), self._longest.get(key[0], 0))

    def __call__(self, text: str) -> str:
        decoded = decode(text, Counter())
        matches = list(_TOKEN.finditer(decoded))
        tokens = [match[0] for match in matches]
        keys, in_capitals = _key(tokens), decoded.isupper()
        pieces, done = [], 0
        for at, match in enumerate(matches):
            if match.start() < done or keys[at] not in self._longest:
                continue
            for end in range(min(len(keys), at + self._longest[keys[at]]), at, -1):
                if keys[at:end] in self._any_case:
                    spoken = self._exact.get(tuple(tokens[at:end]), self._any_case[keys[at:end]])
                    pieces += [decoded[done : match.start()], self._upper(spoken) if in_capitals else spoken]
                    done = matches[end - 1].end()
                    break
        return _joined([*pieces, decoded[done:]]) if pieces else text


def _joined(pieces: Sequence[str]) -> str:
    """Join the pieces, adding a space only where two words would touch, as in R&D with a row for &."""
    joined: list[str] = []
    for piece in filter(None, pieces):
        touches = bool(joined) and joined[-1][-1].isalnum() and piece[0].isalnum()
        joined.append(" " * touches + piece)
    return "".join(joined)


def read_replacements(path: Path, language: Language) -> Replacements:
    """Read lines of `written<TAB>said`, or the columns of a header with these names."""
    lines = [list(map(_cell, line.split("\t"))) for line in read_lines(path, language.encodings)]
    names = ([cell.lower() for cell in cells] for cells in lines)
    start, header = next(((n, one) for n, one in enumerate(names, 1) if {*_HEADER} <= {*one}), (0, _HEADER))
    written, spoken = map(header.index, _HEADER)
    rows: dict[tuple[str, ...], str] = {}
    for number, cells in enumerate(lines[start:], start + 1):
        if not any(cells):
            continue
        if len(cells) <= max(written, spoken) or not cells[written] or any(cells[len(header) :]):
            raise UserError(f"{path}:{number}: expected what is written, a tab, and what is said for it.")
        if rows.setdefault(tuple(_TOKEN.findall(cells[written])), cells[spoken]) != cells[spoken]:
            raise UserError(f"{path}:{number}: '{cells[written]}' already has another replacement.")
    if not rows:
        raise UserError(f"{path} holds no replacement. Give lines of written<TAB>said.")
    return Replacements(rows, language)


def _cell(text: str) -> str:
    """Return a cell without a spreadsheet's quotes. The csv module would misread a lone quote."""
    text = " ".join(decode(text, Counter()).split())
    return text[1:-1].replace('""', '"') if len(text) > 1 and text[0] == text[-1] == '"' else text

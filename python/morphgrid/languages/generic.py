"""Any other language: words are runs of letters, and nothing is known of their sounds or forms.

A new language starts as a subclass, and overrides the methods that it has rules for
(docs/adding-a-language.md).
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from morphgrid.languages.base import Language
from morphgrid.languages.cleaning import ANNOTATION, GAP, Unread, decode, leave_out, refuse_lost, strip_marks
from morphgrid.languages.digits import Digits
from morphgrid.languages.unsure import Unsure, sure_stretches
from morphgrid.languages.writing import Writing

_END, _UNREAD = "\0", "\1"
_NUMBER = "number or symbol"
_SPOKEN_SIGNS = "%‰&§+=°"
_DIGITS = re.compile(r"(\d+)")
_IN_MARKS = re.compile(r"""[(\["'«»„“”‘‚¿¡]*(\d(?:[\d.,_]*\d)?)([)\]"'«»“”‘.,;:!?…؟،।。]*)""")


@cache
def _normalised_character(character: str) -> str:
    """Return what stands for a character in normalised text.

    A letter stays, and punctuation becomes a space. A symbol becomes `_UNREAD`, but one that is always
    spoken, such as %, is also kept as a word.
    """
    category = unicodedata.category(character)
    if character in _SPOKEN_SIGNS or category in ("Sc", "No"):
        return f" {character} {_UNREAD} "
    if category[0] in "LM" or character == "'":
        return " " if category == "Me" else character
    return " " if character.isspace() or (category[0] == "P" and character not in "#@") else f" {_UNREAD} "


class Generic(Language):
    """A language that can normalise text, and has no other rules until a subclass adds them."""

    alphabet = ""
    encodings: tuple[str, ...] = ()

    def __init__(self, code: str | None = None) -> None:
        self.code = code or self.code
        self._writing, self._digits = Writing(self.code), Digits(self.code)

    def upper(self, text: str) -> str:
        return self._writing.upper(text)

    def sentences(self, paragraph: str, left_out: Counter[str]) -> Iterator[list[str]]:
        unread: list[Unread] = []
        parts = groupby(self._read(decode(paragraph, left_out), unread), _END.__eq__)
        found = [stretch for is_end, words in parts if not is_end for stretch in sure_stretches(words)]
        left_out.update(cause for cause, _ in unread)
        return iter(found)

    def transcript(self, text: str) -> list[str]:
        unread: list[Unread] = []
        cleaned = leave_out(decode(text, Counter()), "annotation", ANNOTATION, GAP, unread)
        unread += [("broken letter", text)] * ("\N{REPLACEMENT CHARACTER}" in cleaned)
        words = [word for word in self._read(cleaned, unread) if word != _END]
        refuse_lost(unread, "words", "foreign word", "doubtful number", _NUMBER)
        return words

    def _read(self, text: str, unread: list[Unread]) -> Iterator[str]:
        """Yield the words of a text, some perhaps `Unsure`, and `_END` wherever a sentence ends or is cut."""
        chunks = self._digits.grouped(strip_marks(text, unread)).split()
        for chunk, following in zip(chunks, [*chunks[1:], ""], strict=False):
            words, cause = self._chunk(chunk, following)
            if cause:
                unread += [(cause, chunk)] * (GAP not in chunk)
                words = [*(Unsure(word) for word in words if word != _END), _END]
            yield from words

    def _chunk(self, chunk: str, following: str) -> tuple[list[str], str]:
        """Return the words of the text between two spaces, and the reason why they are unsure, or ""."""
        if not _DIGITS.search(chunk):
            words = self._words(chunk)
            if _UNREAD in words:
                return [word for word in words if word != _UNREAD], _NUMBER
            return words, "foreign word" if self._is_foreign(words) else ""
        match = _IN_MARKS.fullmatch(chunk)
        if match and (spelled := self._digits.number(match[1])):
            in_doubt = self._digits.is_in_doubt(match[1], match[2], following)
            return self._words(f"{spelled} {match[2]}"), "doubtful number" if in_doubt else ""
        words = []
        for at, piece in enumerate(_DIGITS.split(chunk)):
            spelled = self._digits.run(piece) if at % 2 else piece
            words += [piece] if spelled is None else self._words(spelled)
        return [word for word in words if word != _UNREAD], _NUMBER

    def _words(self, text: str) -> list[str]:
        lowered = self._writing.lower(text)
        if lowered.isalpha():
            return [lowered]
        inner, ends = self._writing.inner_marks(lowered), self._writing.sentence_ends
        parts = (
            inner.get(at) or (_END if one in ends else _normalised_character(one))
            for at, one in enumerate(lowered)
        )
        tokens = "".join(parts).replace(_END, " \0 ").split()
        return list(filter(None, (token.strip("'") for token in tokens)))

    def _is_foreign(self, words: list[str]) -> bool:
        """Return whether a word has a letter outside the alphabet, if a subclass has set one."""
        return bool(self.alphabet) and any(self.plain(word).strip(self.alphabet + _END) for word in words)

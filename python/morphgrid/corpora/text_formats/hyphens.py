"""Rejoining words broken at a line's end: под-|оконник is one word, and кто-|то keeps its hyphen."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice

HYPHENS = "-\N{HYPHEN}\N{SOFT HYPHEN}\N{NOT SIGN}"
"""The last two are never part of a word's spelling. OCR programs write the not sign for a soft hyphen."""
_LETTERS = r"(?:[^\W\d_]|[\u0300-\u036f])"
# Polish typesetting repeats a real hyphen on the next line: biało-|-czerwony.
_BREAK = re.compile(rf"(?<![\w\u0300-\u036f])([\w\u0300-\u036f]+)([{HYPHENS}])\n(-?)({_LETTERS}+)")
_WORD = re.compile(r"\w+(?:-\w+)*")
_PARAGRAPHS_AT_ONCE = 500

Dictionary = Callable[[str], bool]


def halves(line: str, following: str) -> tuple[str, str] | None:
    """Return the two parts of the word that may be broken between these lines, in lower case."""
    found = _BREAK.search(f"{line[-80:]}\n{following[:80]}") if line[-1:] in HYPHENS else None
    return (found[1].lower(), found[4].lower()) if found else None


def mend(paragraphs: Iterable[str], knows: Dictionary) -> Iterator[str]:
    """Yield each paragraph on one line, and rejoin the words that its line breaks had cut."""
    rest = iter(paragraphs)
    while batch := list(islice(rest, _PARAGRAPHS_AT_ONCE)):
        context = _Context(batch, knows)
        yield from (context.mended(text) if "\n" in text else text for text in batch)


class _Context:
    """The paragraphs around a line break, which may show how the broken word is spelled elsewhere."""

    def __init__(self, paragraphs: list[str], knows: Dictionary) -> None:
        self._paragraphs, self._knows = paragraphs, knows

    @cached_property
    def _words(self) -> set[str]:
        return set(_WORD.findall(_BREAK.sub(" ", " ".join(self._paragraphs).lower())))

    @cached_property
    def _never_breaks_words(self) -> bool:
        """Whether so few lines end in a hyphen that the text was wrapped only at real hyphens.

        A typesetter breaks a word on one line in five or ten.
        """
        text = " ".join(self._paragraphs)
        return text.count("\n") > 50 * text.count("-\n")

    def mended(self, text: str) -> str:
        if any(f"{hyphen}\n" in text for hyphen in HYPHENS):
            # The second pass is for a line that holds nothing but the middle of a word.
            text = _BREAK.sub(self._joined, _BREAK.sub(self._joined, text))
        return text.replace("\n", " ")

    def _joined(self, found: re.Match[str]) -> str:
        left, hyphen, repeated, right = found.groups()
        real = hyphen in HYPHENS[:2] and (repeated or self._is_compound(left, right))
        return f"{left}-{right}" if real else left + right

    def _is_compound(self, left: str, right: str) -> bool:
        if not left[-1].islower() and not left.isalpha():  # 5-й
            return True
        if right[0].isupper() != (left.isupper() and right.isupper()):  # Санкт-Петербург, ВИЧ-инфекция
            return True
        left, right = left.lower(), right.lower()
        for has in (self._words.__contains__, self._knows):
            whole, hyphenated = has(left + right), has(f"{left}-{right}")
            if whole or hyphenated:
                return not whole
        # Two known words may form a new compound (старик-отец, дай-ка). The first needs three letters,
        # because
        # dictionaries list many shorter syllables as abbreviations.
        return self._never_breaks_words or (len(left) > 2 and self._knows(left) and self._knows(right))

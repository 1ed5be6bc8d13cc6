"""Detecting text that was once decoded with the wrong encoding (mojibake): ЛОЙЗБ, РѕРЅР°, byĹ‚a.

Such text consists of letters, so it would pass for words. It occurs in scraped text, and in files that were
joined from two encodings. A *sign* is a short string that is typical of it.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, groupby
from typing import NamedTuple

from morphgrid.errors import UserError
from morphgrid.languages.base import LONGEST_WORD, TOO_LONG, Language

CAUSE = "garbled by a wrong encoding"

# What UTF-8 becomes in a Latin code page (Latin letters, then Cyrillic), in Windows-1251 and in KOI8-R.
# ftfy's patterns find only one of the four ways in which Russian's usual encodings are mistaken.
_IN_ANY_LANGUAGE = [
    re.compile("[ÃÄÅĂĹ](?<=[a-z].).?"),
    re.compile(r"[ÐÑ][^\0-\x7fÀ-ÿ][ÐÑ][^\0-\x7fÀ-ÿ]"),
    re.compile(r"[РС][^\0-\x7fА-я][РС][^\0-\x7fА-я]"),
    re.compile("[─-■](?<=[пя].)"),
]
# Every match of the patterns above begins with this. Few lines have it, and one search is faster than four.
_ANY_SIGN = re.compile(r"[ÃÄÅĂĹÐÑРС─-■](?:(?<![РС])|[^\0-\x7fА-я])")
# A single kind of sign, however often it occurs, may be a misprint or a name: Krško.
_FEWEST_KINDS = 2
_WORDS_PER_SIGN_IN_LINE = 10
_WORDS_PER_SIGN_IN_FILE = 50


class Paragraph(NamedTuple):
    text: str
    sentences: list[list[str]]
    left_out: Counter[str]


class Signs:
    """The signs of a wrong encoding in the lines of one file."""

    def __init__(self) -> None:
        self._signs, self._words, self._worst = Counter[str](), 0, (0, "")

    def judge(self, line: str, language: Language) -> bool:
        """Count a line's signs, and return whether it is garbled."""
        patterns = _IN_ANY_LANGUAGE if _ANY_SIGN.search(line) else ()
        signs = [sign for pattern in patterns for sign in pattern.findall(line)]
        signs += language.garbled_signs(line)
        words = len(line.split())
        self._words += words
        if signs:
            self._signs.update(signs)
            self._worst = max(self._worst, (len(signs), line))
        return bool(signs) and _are_many(Counter(signs), words / _WORDS_PER_SIGN_IN_LINE)

    def add(self, other: "Signs") -> None:
        """Count the signs of another part of the file too."""
        self._signs.update(other._signs)
        self._words, self._worst = self._words + other._words, max(self._worst, other._worst)

    def fault(self, origin: object) -> str:
        """Return an error message if the file as a whole has much garbled text, and otherwise "".

        This catches a file whose lines are too short to be found garbled one by one.
        """
        are_many = _are_many(self._signs, self._words / _WORDS_PER_SIGN_IN_FILE)
        return _refusal(origin, self._worst[1]) if are_many else ""


def judged(lines: Iterable[str], language: Language, origin: object) -> Iterator[tuple[str, bool]]:
    """Yield each line and whether it is garbled. At the end, raise a `UserError` if much of the file is."""
    signs = Signs()
    for line in lines:
        yield line, signs.judge(line, language)
    if fault := signs.fault(origin):
        raise UserError(fault)


def refuse_garbled(lines: Mapping[int, str], language: Language, origin: object) -> None:
    """Raise a `UserError` if any line is garbled. The keys of `lines` are line numbers."""
    for (line, garbled), number in zip(judged(lines.values(), language, origin), lines, strict=True):
        if garbled:
            raise UserError(_refusal(f"{origin}:{number}", line))


def read_paragraphs(texts: Iterable[str], language: Language, origin: object) -> Iterator[Paragraph]:
    """Yield each paragraph of a file's running text with its sentences. A garbled paragraph has none."""
    return (read_paragraph(text, garbled, language) for text, garbled in judged(texts, language, origin))


def read_paragraph(text: str, garbled: bool, language: Language) -> Paragraph:
    """Normalise a paragraph, unless it is `garbled`. An overlong word is dropped and cuts its sentence."""
    left_out = Counter[str]({f"paragraph {CAUSE}": 1}) if garbled else Counter()
    found = [] if garbled else list(language.sentences(language.replaced(text), left_out))
    if max(map(len, chain.from_iterable(found)), default=0) > LONGEST_WORD:
        runs = [(long, [*run]) for words in found for long, run in groupby(words, language.is_overlong)]
        left_out.update(TOO_LONG for long, run in runs if long for _ in run)
        found = [run for long, run in runs if not long]
    return Paragraph(text, found, left_out)


def _are_many(signs: Counter[str], least: float) -> bool:
    return len(signs) >= _FEWEST_KINDS and signs.total() >= least


def _refusal(origin: object, line: str) -> str:
    return (
        f"{origin}: text such as {line.strip()[:40]!r} is {CAUSE}. "
        "Save all of it as UTF-8, or name a speech corpus's `encoding`."
    )

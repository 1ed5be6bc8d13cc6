"""Text that is not the language's, because it was once read in the wrong encoding: ЛОЙЗБ, РѕРЅР°, byĹ‚a.

Its letters pass for words. Scraped text holds some, and so does a file that was joined from two encodings.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from morphgrid.errors import UserError
from morphgrid.languages.base import Language

CAUSE = "garbled by a wrong encoding"

# What UTF-8 becomes in a Latin code page (Latin letters, then Cyrillic), in Windows-1251 and in KOI8-R.
# ftfy's patterns find only one of the four ways in which Russian's usual encodings are mistaken.
_IN_ANY_LANGUAGE = [
    re.compile("[ÃÄÅĂĹ](?<=[a-z].).?"),
    re.compile(r"[ÐÑ][^\0-\x7fÀ-ÿ][ÐÑ][^\0-\x7fÀ-ÿ]"),
    re.compile(r"[РС][^\0-\x7fА-я][РС][^\0-\x7fА-я]"),
    re.compile("[─-■](?<=[пя].)"),
]
# One sign, however often repeated, may be a misprint or a name: Krško.
_FEWEST_KINDS = 2
_WORDS_PER_SIGN_IN_LINE = 10
_WORDS_PER_SIGN_IN_FILE = 50


class Paragraph(NamedTuple):
    text: str
    sentences: list[list[str]]
    left_out: Counter[str]


def judged(lines: Iterable[str], language: Language, origin: object) -> Iterator[tuple[str, bool]]:
    """Yield each line and whether it is garbled. Refuse a file with much of it, since short lines hide it."""
    all_signs, all_words, worst = Counter[str](), 0, (0, "")
    for line in lines:
        signs = [sign for pattern in _IN_ANY_LANGUAGE for sign in pattern.findall(line)]
        signs += language.garbled_signs(line)
        words = len(line.split())
        all_words += words
        if signs:
            all_signs.update(signs)
            worst = max(worst, (len(signs), line))
        yield line, bool(signs) and _are_many(Counter(signs), words / _WORDS_PER_SIGN_IN_LINE)
    if _are_many(all_signs, all_words / _WORDS_PER_SIGN_IN_FILE):
        raise _refusal(origin, worst[1])


def refuse_garbled(lines: Mapping[int, str], language: Language, origin: object) -> None:
    """Raise an error if any line is garbled. `lines` go by their numbers."""
    for (line, garbled), number in zip(judged(lines.values(), language, origin), lines, strict=True):
        if garbled:
            raise _refusal(f"{origin}:{number}", line)


def read_paragraphs(texts: Iterable[str], language: Language, origin: object) -> Iterator[Paragraph]:
    """Yield each paragraph of a file's running text with its sentences. A garbled paragraph has none."""
    for text, garbled in judged(texts, language, origin):
        left_out = Counter[str]([f"paragraph {CAUSE}"] if garbled else [])
        found = [] if garbled else list(language.sentences(language.replaced(text), left_out))
        yield Paragraph(text, found, left_out)


def _are_many(signs: Counter[str], least: float) -> bool:
    return len(signs) >= _FEWEST_KINDS and signs.total() >= least


def _refusal(origin: object, line: str) -> UserError:
    return UserError(
        f"{origin}: text such as {line.strip()[:40]!r} is {CAUSE}. "
        "Save all of it as UTF-8, or name a speech corpus's `encoding`."
    )

"""Running Russian text as the words that a reader would say."""

import re
from collections import Counter
from collections.abc import Iterator

from morphgrid.errors import UserError
from morphgrid.languages.cleaning import GAP, decode, strip_marks
from morphgrid.languages.ru.orthography import is_pre_reform, modern_form, spelling

_PUNCTUATION = r"""\s.,;:!?…()\[\]{}«»„“”‘‚‹›"'`*_—–―‒−\-"""
_UNUSUAL = re.compile(f"[^а-яёА-ЯЁ{_PUNCTUATION}]|['ъЪ](?<=\\w.)(?![еёюяЕЁЮЯ](?<!'.))|\\.(?<=\\b[А-ЯЁ]\\.)")
_WORD = re.compile("[а-яё]+")
_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f]|\+(?=[аеёиоуыэюяАЕЁИОУЫЭЮЯ]))"
_TOKEN = re.compile(rf"{_LETTER}+(?:'{_LETTER}+)*|\d+|[.!?…]+|[^{_PUNCTUATION}]")
_END = re.compile(r"[.!?…]+")
_NOTE = re.compile(r"\((?:франц|фр|нем|англ|лат|итал|ит|греч|исп|польск|укр)\.?\)")


def sentences(paragraph: str, left_out: Counter[str]) -> Iterator[list[str]]:
    unread: list[tuple[str, str]] = []
    found = _read(decode(paragraph, left_out), unread)
    left_out.update(cause for cause, _ in unread)
    return iter(found)


def transcript(text: str) -> list[str]:
    unread: list[tuple[str, str]] = []
    found = _read(decode(text, Counter()), unread)
    for cause, token in unread:
        if cause not in ("footnote mark", "markup"):
            raise UserError(
                f"cannot read '{token}' aloud ({cause}): write it in Russian words, as it was said"
            )
    return [word for sentence in found for word in sentence]


def _read(text: str, unread: list[tuple[str, str]]) -> list[list[str]]:
    text = strip_marks(text, unread)
    unread.extend(("editor's note", note) for note in _NOTE.findall(text))
    text = _NOTE.sub(GAP, text)
    if not _UNUSUAL.search(text):
        return [words for part in _END.split(text.lower()) if (words := _WORD.findall(part))]
    old = is_pre_reform(text)
    found: list[list[str]] = [[]]
    for token in _TOKEN.findall(text):
        if word := spelling(token):
            found[-1].append(modern_form(word) if old else word)
            continue
        if token != GAP and not _END.match(token):
            cause = "number" if token.isdigit() else "foreign word" if token[0].isalpha() else "symbol"
            unread.append((cause, token))
        found.append([])
    return [words for words in found if words]

"""Any other language: words are runs of letters, and nothing is known of their sounds or forms."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NoReturn

from morphgrid.errors import UserError
from morphgrid.languages.base import Language
from morphgrid.languages.cleaning import GAP, Unread, decode, strip_marks

_SENTENCE_ENDS = ".!?…؟।。"
_TOKEN = re.compile(r"[^\s\0\1]+|[\0\1]")
_END, _UNREAD = "\0", "\1"


@cache
def _role(character: str) -> str:
    """A letter stays, punctuation separates, and a digit or symbol cannot be read."""
    category = unicodedata.category(character)
    if category[0] in "LM" or character == "'":
        return character
    if character in _SENTENCE_ENDS:
        return _END
    return " " if character.isspace() or (category[0] == "P" and character not in "%&#@§") else _UNREAD


class Generic(Language):
    alphabet = ""
    encodings = ()

    def __init__(self, code: str) -> None:
        self.code = code

    def plain(self, spelling: str) -> str:
        return spelling

    def sentences(self, paragraph: str, left_out: Counter[str]) -> Iterator[list[str]]:
        unread: list[Unread] = []
        found = _read(decode(paragraph, left_out), unread)
        left_out.update(cause for cause, _ in unread)
        return iter(found)

    def transcript(self, text: str) -> list[str]:
        unread: list[Unread] = []
        found = _read(re.sub(r"\[([^\W\d][^\[\]]*)\]", r"#\1", decode(text, Counter())), unread)
        for cause, token in unread:
            if cause not in ("footnote mark", "markup"):
                raise UserError(f"cannot read '{token}' aloud ({cause}): write what was said in words")
        return [word for sentence in found for word in sentence]

    def _unknown(self, *_: object, **__: object) -> NoReturn:
        raise UserError(
            f"morphgrid has no rules for the language '{self.code}'. It can use a graphemic or "
            "supplied lexicon, with words, letters, Morfessor or SentencePiece as units."
        )

    phones = pronounce = ipa = syllables = morphemes = entries = _unknown
    tag = analyses = full_tag = parse_tag = _unknown


def _read(text: str, unread: list[Unread]) -> list[list[str]]:
    found: list[list[str]] = [[]]
    for chunk in unicodedata.normalize("NFC", strip_marks(text, unread).lower()).split():
        roles = "".join(map(_role, chunk))
        if _UNREAD in roles:
            unread += [("number or symbol", chunk)] * (GAP not in chunk)
            roles = _END
        for token in _TOKEN.findall(roles):
            if token == _END:
                found.append([])
            elif word := token.strip("'"):
                found[-1].append(word)
    return [sentence for sentence in found if sentence]

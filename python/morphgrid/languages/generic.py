"""Any other language: words are runs of letters, and nothing is known of their sounds or forms.

A new language starts as a subclass, and replaces one refusal after another (docs/adding-a-language.md).
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from morphgrid.errors import UserError
from morphgrid.languages.base import Language, Morph, Pronunciation, Tag
from morphgrid.languages.cleaning import ANNOTATION, GAP, Unread, decode, strip_marks
from morphgrid.languages.entries import Entry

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
    encodings: tuple[str, ...] = ()

    def __init__(self, code: str | None = None) -> None:
        self.code = code or self.code

    def plain(self, spelling: str) -> str:
        return spelling

    def sentences(self, paragraph: str, left_out: Counter[str]) -> Iterator[list[str]]:
        unread: list[Unread] = []
        found = self._read(decode(paragraph, left_out), unread)
        left_out.update(cause for cause, _ in unread)
        return iter(found)

    def transcript(self, text: str) -> list[str]:
        unread: list[Unread] = []
        found = self._read(ANNOTATION.sub(r"#\1", decode(text, Counter())), unread)
        for cause, token in unread:
            if cause not in ("footnote mark", "markup"):
                raise UserError(f"cannot read '{token}' aloud ({cause}): write what was said in words")
        return [word for sentence in found for word in sentence]

    def phones(self) -> list[list[str]]:
        raise self._lacks("pronunciation")

    def pronounce(
        self, words: Iterable[str], spellings: Mapping[str, Mapping[str, int]] | None = None
    ) -> dict[str, list[Pronunciation]]:
        raise self._lacks("pronunciation")

    def ipa(self, pronunciation: Pronunciation) -> list[str]:
        raise self._lacks("IPA")

    def syllables(self, word: str) -> list[str]:
        raise self._lacks("syllables")

    def morphemes(self, words: Sequence[str]) -> list[list[Morph]]:
        raise self._lacks("morphemes")

    def entries(self, word: str) -> tuple[Entry, ...]:
        raise self._lacks("grammar")

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[Tag]]:
        raise self._lacks("tags")

    def analyses(self, segment: str) -> list[str]:
        raise self._lacks("tags")

    def full_tag(self, upos: str, xpos: str, features: str) -> str | None:
        raise self._lacks("tags")

    def parse_tag(self, full_tag: str) -> Tag:
        raise self._lacks("tags")

    def _lacks(self, what: str) -> UserError:
        return UserError(
            f"morphgrid has no rules for the {what} of the language '{self.code}'. Any language can use a "
            "graphemic or supplied lexicon, with words, letters, Morfessor or SentencePiece as units."
        )

    def _read(self, text: str, unread: list[Unread]) -> list[list[str]]:
        found: list[list[str]] = [[]]
        for chunk in unicodedata.normalize("NFC", strip_marks(text, unread).lower()).split():
            roles = "".join(map(_role, chunk))
            if _UNREAD in roles or self._is_foreign(roles):
                unread += [("number or symbol" if _UNREAD in roles else "foreign word", chunk)] * (
                    GAP not in chunk
                )
                roles = _END
            for token in _TOKEN.findall(roles):
                if token == _END:
                    found.append([])
                elif word := token.strip("'"):
                    found[-1].append(word)
        return [sentence for sentence in found if sentence]

    def _is_foreign(self, roles: str) -> bool:
        """Whether it has a letter outside the alphabet, where a subclass gives one."""
        words = (self.plain(token.strip("'")) for token in _TOKEN.findall(roles) if token != _END)
        return bool(self.alphabet) and any(word.strip(self.alphabet) for word in words)

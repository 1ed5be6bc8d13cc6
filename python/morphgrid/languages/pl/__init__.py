"""Polish."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from morphgrid.languages.base import Entry, Language, Morph, Pronunciation, Tag

# The two encodings differ in ą, ś and ź, so są is misread as s± or sš. Hašek and Miloš must not match.
_GARBLED = re.compile(
    r"[a-zćęłńóż][±¶ľˇ¦\x80-\x9f]|[¶ľ¦\x80-\x9f][a-zćęłńóż]|[bcdgjklłmnprstwzż]š(?![aeiouyáéíý])"
)


class Polish(Language):
    code = "pl"
    alphabet = "aąbcćdeęfghijklłmnńoópqrsśtuvwxyzźż"
    encodings = ("cp1250", "iso8859_2")

    def garbled_signs(self, line: str) -> list[str]:
        return _GARBLED.findall(line.lower())

    def sentences(self, paragraph: str, left_out: Counter[str]) -> Iterator[list[str]]:
        from morphgrid.languages.pl.normalize import sentences

        return sentences(paragraph, left_out)

    def transcript(self, text: str) -> list[str]:
        from morphgrid.languages.pl.normalize import transcript

        return transcript(text)

    def phones(self) -> list[list[str]]:
        from morphgrid.languages.pl.phones import PHONE_GROUPS

        return PHONE_GROUPS

    def pronounce(
        self, words: Iterable[str], spellings: Mapping[str, Mapping[str, int]] | None = None
    ) -> dict[str, list[Pronunciation]]:
        from morphgrid.languages.pl.pronounce import pronounce

        return pronounce(words)

    def ipa(self, pronunciation: Pronunciation) -> list[str]:
        from morphgrid.languages.pl.phones import IPA

        return [IPA[phone] for phone in pronunciation.phones]

    def syllables(self, word: str) -> list[str]:
        from morphgrid.languages.pl.syllables import syllables

        return syllables(word)

    def morphemes(self, words: Sequence[str]) -> list[list[Morph]]:
        from morphgrid.languages.pl.morphemes import morphemes

        return list(map(morphemes, words))

    def knows(self, word: str) -> bool:
        from morphgrid.languages.pl.dictionary import is_known

        return is_known(word.upper(), names=True)

    def entries(self, word: str) -> tuple[Entry, ...]:
        from morphgrid.languages.pl.grammar import entries

        return entries(word)

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[Tag]]:
        from morphgrid.languages.pl.tagger import tag

        return tag(sentences)

    def segments(self, word: str) -> list[str]:
        from morphgrid.languages.pl.analyses import segments

        return list(segments(word))

    def analyses(self, segment: str) -> list[str]:
        from morphgrid.languages.pl.analyses import rarities

        return list(rarities(segment))

    def full_tag(self, upos: str, xpos: str, features: str) -> str | None:
        from morphgrid.languages.pl.tagset import to_nkjp

        return to_nkjp(xpos)

    def parse_tag(self, full_tag: str) -> Tag:
        from morphgrid.languages.pl.tagset import parse

        return parse(full_tag)

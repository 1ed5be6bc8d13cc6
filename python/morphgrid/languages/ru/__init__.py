"""Russian."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from morphgrid.languages.base import STRESS, Entry, Language, Morph, Pronunciation, Tag


class Russian(Language):
    code = "ru"
    alphabet = "абвгдежзийклмнопрстуфхцчшщъыьэюя"
    encodings = ("cp1251", "koi8_r")
    lists_word_forms = True

    def garbled_signs(self, line: str) -> list[str]:
        from morphgrid.languages.ru.swapped import swapped_words

        return swapped_words(line)

    def knows(self, word: str) -> bool:
        from morphgrid.languages.ru.dictionary import analyser

        return bool(analyser().word_is_known(word))

    def plain(self, spelling: str) -> str:
        return spelling.replace(STRESS, "").replace("ё", "е")

    def sentences(self, paragraph: str, left_out: Counter[str]) -> Iterator[list[str]]:
        from morphgrid.languages.ru.normalize import sentences

        return sentences(paragraph, left_out)

    def transcript(self, text: str) -> list[str]:
        from morphgrid.languages.ru.normalize import transcript

        return transcript(text)

    def phones(self) -> list[list[str]]:
        from morphgrid.languages.ru.phones import PHONE_GROUPS

        return PHONE_GROUPS

    def pronounce(
        self, words: Iterable[str], spellings: Mapping[str, Mapping[str, int]] | None = None
    ) -> dict[str, list[Pronunciation]]:
        from morphgrid.languages.ru.pronounce import pronounce

        return pronounce(words, spellings or {})

    def respelled(self, word: str) -> list[str]:
        from morphgrid.languages.ru.transliteration import respelled

        return respelled(word)

    def ipa(self, pronunciation: Pronunciation) -> list[str]:
        from morphgrid.languages.ru.phones import IPA

        return [IPA[phone] for phone in pronunciation.phones]

    def syllables(self, word: str) -> list[str]:
        from morphgrid.languages.ru.syllables import syllables

        return syllables(word)

    def morphemes(self, words: Sequence[str]) -> list[list[Morph]]:
        from morphgrid.languages.ru.morphemes import morphemes

        return list(map(morphemes, words))

    def word_forms(self) -> Iterator[str]:
        from morphgrid.languages.ru.dictionary import word_forms

        return map(self.plain, word_forms())

    def is_word(self, word: str) -> bool:
        return self.knows(word)  # The default asks `analyses`, which guesses at unknown words.

    def entries(self, word: str) -> tuple[Entry, ...]:
        from morphgrid.languages.ru.grammar import entries

        return entries(word)

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[Tag]]:
        from morphgrid.languages.ru.tagger import tag

        return tag(sentences)

    def analyses(self, segment: str) -> list[str]:
        from morphgrid.languages.ru.analyses import analyses

        return analyses(segment)

    def full_tag(self, upos: str, xpos: str, features: str) -> str | None:
        from morphgrid.languages.ru.tagset import full_tag

        return full_tag(upos, features)

    def parse_tag(self, full_tag: str) -> Tag:
        from morphgrid.languages.ru.tagset import parse

        return parse(full_tag)

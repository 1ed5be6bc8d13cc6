"""What the rest of morphgrid needs to know about a language.

A word has two forms. Its *spelling* keeps the writer's hints about its sound (ещё, жару́). Its *plain* form
has none, and identifies it in vocabularies, language models and scoring (еще, жару).
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from morphgrid.errors import UserError

STRESS = "\N{COMBINING ACUTE ACCENT}"
LONGEST_WORD = 100
"""The most letters that a plain word may have. The time spent on a word can grow faster than its length."""
TOO_LONG = f"word of over {LONGEST_WORD} letters"
"""The reason that is reported when a longer word is left out of a text, or its utterance out of a corpus."""

Phones = tuple[str, ...]
Letters = tuple[Phones, ...]


class Pronunciation(NamedTuple):
    """One way to say a word. `letters[i]` holds the phones, perhaps none, of the plain word's letter i."""

    letters: Letters
    probability: float = 1.0

    @property
    def phones(self) -> Phones:
        return tuple(phone for letter in self.letters for phone in letter)


class Morph(NamedTuple):
    text: str
    kind: Literal["prefix", "stem", "ending"]


class Entry(NamedTuple):
    """One reading of a word, for the partial parser. An adjective agrees with a noun of the same categories.

    A verb has no categories, and a word of any other class has no entry.
    """

    kind: Literal["noun", "adjective", "verb"]
    case: str = ""
    number: str = ""
    gender: str = ""


class Tag(NamedTuple):
    """A word's class and categories; a category that does not apply is empty."""

    pos: str
    gender: str = ""
    number: str = ""
    case: str = ""


class Language(ABC):
    """The rules of one language.

    Methods import what they need when called, so a task depends only on the code that it uses.
    """

    code: str
    alphabet: str
    """Every letter of a plain word."""
    encodings: tuple[str, ...]
    """The 8-bit encodings that files in this language commonly have."""

    lists_word_forms = False
    replacements: Callable[[str], str] | None = None

    def replaced(self, text: str) -> str:
        """Apply the user's table of replacements. Call this once, where the user's text is first read."""
        return self.replacements(text) if self.replacements else text

    def upper(self, text: str) -> str:
        """Return the text in capitals."""
        return text.upper()

    def garbled_signs(self, line: str) -> list[str]:
        """Return the parts of a line which show that one of the `encodings` was read as another."""
        return []

    def plain(self, spelling: str) -> str:
        """Return the word, or words, without stress marks or optional diacritics."""
        return spelling

    def is_overlong(self, spelling: str) -> bool:
        """Return whether a word has more letters than `LONGEST_WORD`."""
        return len(spelling) > LONGEST_WORD and len(self.plain(spelling)) > LONGEST_WORD

    @abstractmethod
    def sentences(self, paragraph: str, left_out: Counter[str]) -> Iterator[list[str]]:
        """Normalise running text into sentences of lower-case spellings, with hyphenated words split.

        What cannot be read aloud is counted in `left_out` by cause, and its neighbours are never joined.
        """

    @abstractmethod
    def transcript(self, text: str) -> list[str]:
        """Normalise one utterance into spellings, or raise a `UserError` if some of it cannot be read."""

    def phones(self) -> list[list[str]]:
        """Return every phone but silence. The stressed and unstressed forms of a vowel share a list."""
        raise self._lacks("pronunciation")

    def pronounce(
        self, words: Iterable[str], spellings: Mapping[str, Mapping[str, int]] | None = None
    ) -> dict[str, list[Pronunciation]]:
        """Return each plain word's pronunciations, likeliest first, with probabilities that sum to one.

        `spellings[word]` counts how a text wrote the word, where it ever differed from the plain form.
        """
        raise self._lacks("pronunciation")

    def ipa(self, pronunciation: Pronunciation) -> list[str]:
        """Return a pronunciation's segments in the International Phonetic Alphabet."""
        raise self._lacks("IPA")

    def syllables(self, word: str) -> list[str]:
        """Split a plain word into its syllables."""
        raise self._lacks("syllables")

    def morphemes(self, words: Sequence[str]) -> list[list[Morph]]:
        """Split each plain word into its morphs: prefixes, one stem, and at most one ending."""
        raise self._lacks("morphemes")

    def knows(self, word: str) -> bool:
        """Return whether the dictionary lists this lower-case word, which may hold a hyphen."""
        return False

    def respelled(self, word: str) -> list[str]:
        """Respell a foreign word as plain words that sound roughly like it; none if that is not possible."""
        return []

    def word_forms(self) -> Iterator[str]:
        """Yield every plain word of the dictionary, perhaps repeated, if the language `lists_word_forms`."""
        return iter(())

    def is_word(self, word: str) -> bool:
        """Return whether the dictionary has a plain word."""
        return all(map(self.analyses, self.segments(word)))

    def entries(self, word: str) -> tuple[Entry, ...]:
        """Return the word's lexical entries, for the partial parser."""
        raise self._lacks("grammar")

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[Tag]]:
        """Tag each segment of each sentence with the built-in tagger, which needs no corpus."""
        raise self._lacks("tags")

    def segments(self, word: str) -> list[str]:
        """Split a plain word into segments, which each take a tag: zrobił + em."""
        return [word]

    def analyses(self, segment: str) -> list[str]:
        """Return the full tags that the dictionary allows for a segment; none if it cannot tell."""
        raise self._lacks("tags")

    def full_tag(self, upos: str, xpos: str, features: str) -> str | None:
        """Return the full tag for these columns of CoNLL-U; None if they are not of the language's set."""
        raise self._lacks("tags")

    def parse_tag(self, full_tag: str) -> Tag:
        """Return the class, gender, number and case in a full tag."""
        raise self._lacks("tags")

    def _lacks(self, what: str) -> UserError:
        return UserError(
            f"morphgrid has no rules for the {what} of the language '{self.code}'. Any language can use a "
            "graphemic or supplied lexicon, with words, letters, Morfessor, SentencePiece, BPE or a "
            "`given` segmentation as units."
        )

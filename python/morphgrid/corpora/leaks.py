"""Finding dev and test sentences in language-model text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from morphgrid.languages.base import Language

STRETCH = 6
"""So many words in a row are a quotation, not a set phrase."""


SHORTEST_PART = 3
"""A sentence inside a longer utterance is held out from this length on. Any text has "да" and "что ж"."""


def parts(text: str, language: Language) -> list[list[str]]:
    """The sentences that are held out beside the utterance that has this transcript."""
    found = (list(map(language.plain, sentence)) for sentence in language.sentences(text, Counter()))
    return [sentence for sentence in found if len(sentence) >= SHORTEST_PART]


class HeldOut:
    def __init__(self, sentences: Iterable[Sequence[str]], inner: Iterable[Sequence[str]]) -> None:
        """`inner` are the `parts` of those utterances."""
        self._inner = set(map(tuple, inner))
        self._whole = {words: n for n, words in enumerate(dict.fromkeys(map(tuple, sentences)))}
        self._stretches = {run: n for words, n in self._whole.items() for run in _stretches(words)}

    def quoted(self, words: Sequence[str]) -> set[int]:
        """The held-out sentences of which `words` repeats a long stretch."""
        return {self._stretches[run] for run in self._stretches.keys() & _stretches(words)}

    def repeats(self, words: Sequence[str]) -> bool:
        return tuple(words) in self._whole or tuple(words) in self._inner

    def is_source(self, quoted: int, share_of_text: float) -> bool:
        """Whether a file that quotes so many sentences is the work from which the prompts were read.

        Its other sentences would give away the prompts' names and rare words. A file that is most of the
        text is a collection and not one work: only its quotations go.
        """
        return quoted >= min(10, max(3, len(self._whole) / 50)) and share_of_text < 0.5


def _stretches(words: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(STRETCH)), strict=False)

"""Finding which words of a sentence link with at least one other, and their share of its letters."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache

from morphgrid.grammar.analysis import Readings, Word, best_analysis
from morphgrid.languages.base import Entry

LONGEST_STRETCH = 40
"""The search is exponential at worst, so a longer sentence is parsed in equal stretches."""


class Parser:
    """Links a verb to one noun per case, and a noun to any adjectives that agree with it, in any order."""

    def __init__(self, entries: Callable[[str], Iterable[Entry]]) -> None:
        self._bits: dict[tuple[str, str, str], int] = {}
        self._cases: dict[str, int] = {}
        self._readings = cache(lambda word: self._encode(entries(word)))
        # Order plays no part, nor do words without entries, so many hypotheses share an analysis.
        self._analyse = lru_cache(maxsize=50_000)(self._linked_places)

    def linked(self, words: Sequence[str]) -> list[bool]:
        """Return for each word whether it is linked in the analysis that links the most letters."""
        linked = [False] * len(words)
        stretches = -(-len(words) // LONGEST_STRETCH)
        for i in range(stretches):
            stretch = range(len(words) * i // stretches, len(words) * (i + 1) // stretches)
            places = [place for place in stretch if any(self._readings(words[place]))]
            places.sort(key=lambda place: (-len(words[place]), words[place]))
            for number in self._analyse(tuple(words[place] for place in places)):
                linked[places[number]] = True
        return linked

    def linked_share(self, words: Sequence[str]) -> float:
        """Return the share of letters in linked words. This is lp / l in the cost f - HC * lp / l."""
        letters = sum(len(word) for word, linked in zip(words, self.linked(words), strict=True) if linked)
        return letters / sum(map(len, words)) if letters else 0.0

    def _linked_places(self, words: tuple[str, ...]) -> list[int]:
        # The low bits give every set of words a different weight, so there are no ties.
        size = len(words)
        weighted = [
            Word(len(word) << size | 1 << (size - 1 - i), self._readings(word))
            for i, word in enumerate(words)
        ]
        return best_analysis(weighted, list(self._cases.values()))

    def _encode(self, entries: Iterable[Entry]) -> Readings:
        masks = {"noun": 0, "adjective": 0, "verb": 0}
        for kind, case, number, gender in entries:
            if kind == "verb":
                masks[kind] = 1
            else:
                bit = self._bits.setdefault((case, number, gender), 1 << len(self._bits))
                self._cases[case] = self._cases.get(case, 0) | bit
                masks[kind] |= bit
        return Readings(**masks)

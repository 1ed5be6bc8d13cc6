"""Unit pronunciations, sliced from the words', so that they always concatenate to a whole word's."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from morphgrid.languages.base import Morph, Pronunciation
from morphgrid.units.marks import Place, Token, mark, places

Phones = tuple[str, ...]


class Path(NamedTuple):
    """One way through the lexicon FST."""

    symbol: str
    place: Place
    phones: Phones
    probability: float


def sliced(pieces: Sequence[Morph], pronunciation: Pronunciation) -> list[Phones]:
    phones, start = [], 0
    for piece in pieces:
        end = start + len(piece.text)
        phones.append(tuple(chain.from_iterable(pronunciation.letters[start:end])))
        start = end
    return phones


def audible(pieces: Sequence[Morph], pronunciations: Sequence[Pronunciation]) -> list[Morph]:
    """Merge each piece that some pronunciation leaves without phones (a lone ь) with its neighbour."""
    merged = list(pieces)
    for pronunciation in pronunciations:
        while len(merged) > 1 and () in (phones := sliced(merged, pronunciation)):
            at = max(0, phones.index(()) - 1)
            left, right = merged[at : at + 2]
            merged[at : at + 2] = [
                Morph(left.text + right.text, "stem" if right.kind == "stem" else left.kind)
            ]
    return merged


def tokens(pieces: Sequence[Morph], marks: str) -> list[Token]:
    return [mark(marks, piece.text, place) for piece, place in zip(pieces, places(len(pieces)), strict=True)]


class UnitLexicon:
    """Counts how each token sounds at each place in a word."""

    def __init__(self, marks: str) -> None:
        self._marks = marks
        self._weights = defaultdict[Token, dict[tuple[Place, Phones], float]](lambda: defaultdict(float))

    def add(self, pieces: Sequence[Morph], pronunciations: Sequence[Pronunciation], weight: float) -> None:
        marked = tokens(pieces, self._marks)
        for pronunciation in pronunciations:
            sounds = zip(places(len(pieces)), sliced(pieces, pronunciation), strict=True)
            for token, sound in zip(marked, sounds, strict=True):
                self._weights[token][sound] += weight * pronunciation.probability

    def tokens(self) -> list[Token]:
        return sorted(self._weights)

    def paths(self, rare: float) -> Iterator[Path]:
        """A token's likeliest pronunciation at a place has probability 1, and those below `rare` go.

        At a place where it was never seen, a token sounds as it does anywhere.
        """
        for token in self.tokens():
            seen = defaultdict[Place | None, dict[Phones, float]](lambda: defaultdict(float))
            for (place, phones), weight in self._weights[token].items():
                seen[place][phones] += weight
                seen[None][phones] += weight
            for place in token.places:
                weights = seen[place] or seen[None]
                top = max(weights.values())
                for phones, weight in sorted(weights.items()):
                    if weight >= rare * top:
                        yield Path(token.symbol, place, phones, weight / top)

"""The unit lexicon: how each token may sound at each place in a word."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from sys import intern
from typing import NamedTuple

from morphgrid.units.marks import AFTER_PREFIX, Marker, Place, Token

Phones = tuple[str, ...]


class Path(NamedTuple):
    """One way through the lexicon FST."""

    symbol: str
    place: Place
    phones: Phones
    probability: float


class UnitLexicon:
    def __init__(self, sounds: Iterable[str], marker: Marker) -> None:
        """Gather the lines of sounds.tsv by token."""
        self._rare = marker.marking.rare_pronunciations
        self._as_seen = marker.marking.marks == "affix"
        self._heard = defaultdict[Token, list[tuple[Place, str, float]]](list)
        for line in sounds:
            piece, phones, weight = line.split("\t")
            token, place = marker[piece]
            self._heard[token].append((place, phones, float(weight)))
        self.tokens = sorted(self._heard, key=lambda token: token.symbol)
        self.prefixes = {token for token in self.tokens if token.places[0][1] == AFTER_PREFIX}

    def paths(self) -> Iterator[Path]:
        """Yield each token's pronunciations at each place. The likeliest has probability 1, and rare ones go.

        At a place where it was never seen, a token sounds as it does anywhere. Morphs under `affix` marks
        keep to the places where they were seen: most stems cannot stand alone, and there are very many.
        """
        for token in self.tokens:
            heard = self._heard[token]
            if len(heard) == len(token.places) == 1:  # most whole words, and quicker so
                yield Path(token.symbol, heard[0][0], _phones(heard[0][1]), 1.0)
                continue
            for where in token.places:
                weights: dict[str, float] = {}
                here = [one for one in heard if one[0] == where]
                for _, phones, weight in here if here or self._as_seen else heard:
                    weights[phones] = weights.get(phones, 0.0) + weight
                top = max(weights.values(), default=0.0)
                for phones in sorted(weights):
                    if weights[phones] >= self._rare * top:
                        yield Path(token.symbol, where, _phones(phones), weights[phones] / top)


def _phones(text: str) -> Phones:
    return tuple(map(intern, text.split()))  # Millions of paths share a few names.

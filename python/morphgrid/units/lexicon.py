"""The unit lexicon: the pronunciations of each token at each place in a word."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from sys import intern
from typing import NamedTuple

from morphgrid.units.marks import AFTER_PREFIX, Marker, Place, Token

Phones = tuple[str, ...]


class Path(NamedTuple):
    """One path through the lexicon FST: a token's pronunciation at one place in a word."""

    symbol: str
    place: Place
    phones: Phones
    probability: float


class UnitLexicon:
    def __init__(self, sounds: Iterable[str], marker: Marker) -> None:
        """Gather the lines of sounds.tsv by token."""
        self._least_share = marker.marking.rare_pronunciations
        self._only_seen_places = marker.marking.marks == "affix"
        self._observed = defaultdict[Token, list[tuple[Place, str, float]]](list)
        for line in sounds:
            piece, phones, weight = line.split("\t")
            token, place = marker[piece]
            self._observed[token].append((place, phones, float(weight)))
        self.tokens = sorted(self._observed, key=lambda token: token.symbol)
        self.prefixes = {token for token in self.tokens if token.places[0][1] == AFTER_PREFIX}

    def paths(self) -> Iterator[Path]:
        """Yield each token's pronunciations at each place, except rare ones. The likeliest has probability 1.

        At a place where a token was never seen, it gets its pronunciations from all other places. Under
        `affix` marks it gets none there, because most stems cannot stand alone and there are very many.
        """
        for token in self.tokens:
            observed = self._observed[token]
            if len(observed) == len(token.places) == 1:  # A shortcut that serves most whole words.
                yield Path(token.symbol, observed[0][0], _phones(observed[0][1]), 1.0)
                continue
            for where in token.places:
                weights: dict[str, float] = {}
                here = [entry for entry in observed if entry[0] == where]
                for _, phones, weight in here if here or self._only_seen_places else observed:
                    weights[phones] = weights.get(phones, 0.0) + weight
                top = max(weights.values(), default=0.0)
                for phones in sorted(weights):
                    if weights[phones] >= self._least_share * top:
                        yield Path(token.symbol, where, _phones(phones), weights[phones] / top)


def _phones(text: str) -> Phones:
    return tuple(map(intern, text.split()))  # Millions of paths share a few names.

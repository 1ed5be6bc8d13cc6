"""The unit lexicon: how each token may sound at each place in a word."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from morphgrid.units.marks import AFTER_PREFIX, Place, Token, mark, place
from morphgrid.units.pieces import Phones, Sounds
from morphgrid.units.settings import Marking


class Path(NamedTuple):
    """One way through the lexicon FST."""

    symbol: str
    place: Place
    phones: Phones
    probability: float


class UnitLexicon:
    def __init__(self, sounds: Sounds, marking: Marking) -> None:
        self._rare = marking.rare_pronunciations
        self._as_seen = marking.marks == "affix"
        self._heard = defaultdict[Token, list[tuple[Place, dict[Phones, float]]]](list)
        for piece, weights in sounds.items():
            self._heard[mark(marking, piece)].append((place(marking, piece), weights))
        self.tokens = sorted(self._heard)
        self.prefixes = {token for token in self.tokens if token.places[0][1] == AFTER_PREFIX}

    def paths(self) -> Iterator[Path]:
        """Yield each token's pronunciations at each place. The likeliest has probability 1, and rare ones go.

        At a place where it was never seen, a token sounds as it does anywhere. Morphs under `affix` marks
        keep to the places where they were seen: most stems cannot stand alone, and there are very many.
        """
        for token in self.tokens:
            seen = defaultdict[Place | None, dict[Phones, float]](lambda: defaultdict(float))
            for where, weights in self._heard[token]:
                for phones, weight in weights.items():
                    seen[where][phones] += weight
                    seen[None][phones] += weight
            for where in [one for one in token.places if seen[one] or not self._as_seen]:
                weights = seen[where] or seen[None]
                top = max(weights.values())
                for phones, weight in sorted(weights.items()):
                    if weight >= self._rare * top:
                        yield Path(token.symbol, where, phones, weight / top)

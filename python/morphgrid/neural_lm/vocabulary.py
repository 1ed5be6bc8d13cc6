"""An open vocabulary: the commonest units are tokens, and any other unit is spelled out.

So every sentence has a probability, and bits per character can be compared between units.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

BOUNDARY = 0
"""The token before and after every sentence."""
# A unit has no spaces, so these cannot be taken for one.
_END_OF_SPELLING = " "
_LETTER, _BYTE = " {}", " byte {}"


class Vocabulary:
    def __init__(self, tokens: Sequence[str]) -> None:
        self.tokens = list(tokens)
        self._numbers = {token: number for number, token in enumerate(self.tokens)}

    @classmethod
    def of(cls, counts: Mapping[str, int], size: int, least: int) -> "Vocabulary":
        """Keep up to `size` units that were seen at least `least` times. The commonest tokens come first."""
        ranked = sorted(counts, key=lambda unit: (-counts[unit], unit))
        tokens = Counter({unit: counts[unit] for unit in ranked[:size] if counts[unit] >= least})
        spelling = Counter(dict.fromkeys([_END_OF_SPELLING, *map(_BYTE.format, range(256))], 0))
        for unit in ranked:
            is_spelled = unit not in tokens
            for token in [*map(_LETTER.format, unit), _END_OF_SPELLING]:
                spelling[token] += counts[unit] * is_spelled
        tokens.update(spelling)
        return cls(["", *(token for token, _ in tokens.most_common())])

    def encode(self, units: Iterable[str]) -> list[int]:
        """Return the tokens of a sequence of units. Different sequences never get the same tokens."""
        return [self._numbers[token] for token in chain.from_iterable(map(self._written, units))]

    def _written(self, unit: str) -> list[str]:
        if unit in self._numbers:
            return [unit]
        tokens: list[str] = []
        for letter in unit:
            token = _LETTER.format(letter)
            tokens += [token] if token in self._numbers else map(_BYTE.format, letter.encode())
        return [*tokens, _END_OF_SPELLING]

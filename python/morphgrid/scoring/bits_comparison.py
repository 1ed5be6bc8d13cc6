"""Intervals and paired tests for bits per character, by the same methods as for error rates."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple, cast

import numpy as np

from morphgrid.arrays import Floats, Ints
from morphgrid.scoring.alignments import Alignments
from morphgrid.scoring.code_length import characters
from morphgrid.scoring.comparison import By, Comparison, Trainings
from morphgrid.scoring.segments import SegmentTest
from morphgrid.scoring.significance import Difference

_STEPS = 1000
"""Bits are counted in thousandths, because resampling adds whole numbers. At this scale, the allowance that
`limits` makes for a few unseen errors vanishes, while its allowances for skew and for few sentences stay."""
_SCALE = 100 * _STEPS


class _Counts(NamedTuple):
    """A stand-in for `Alignments`: `errors` are each sentence's millibits, and `sizes` its characters."""

    names: list[str]
    errors: Ints
    sizes: Ints


class BitsComparison(Comparison):
    """A comparison whose intervals and differences are in bits per character."""

    def __init__(
        self, sentences: Mapping[str, Sequence[str]], systems: Mapping[str, Sequence[Floats]], seed: int
    ) -> None:
        """`systems` gives the bits of each sentence, for each replicate of each system."""
        names, sizes = list(sentences), np.array(list(map(characters, sentences.values())))
        self._words_per_character = sum(map(len, sentences.values())) / sizes.sum()

        def counts(bits: Floats) -> Alignments:
            return cast(Alignments, _Counts(names, np.rint(_STEPS * bits).astype(np.int64), sizes))

        trainings = {name: Trainings(list(map(counts, arrays))) for name, arrays in systems.items()}
        super().__init__(sentences, trainings, None, seed)

    def interval(self, system: str, by: By = "sentence") -> tuple[float, float]:
        low, high = super().interval(system, by)
        return low / _SCALE, high / _SCALE

    def bootstrap(self, a: str, b: str, by: By = "sentence", chances: float = 1) -> Difference:
        p_value, *figures = super().bootstrap(a, b, by, chances)
        return Difference(p_value, *(figure / _SCALE for figure in figures))

    def words_to_settle(self, a: str, b: str, comparisons: int = 1, by: By = "sentence") -> float:
        return float(f"{super().words_to_settle(a, b, comparisons, by) * self._words_per_character:.2g}")

    def segment_test(self, a: str, b: str) -> SegmentTest:
        """Return NaN for every figure, because MAPSSWE needs aligned words."""
        return SegmentTest._make([math.nan] * len(SegmentTest._fields))

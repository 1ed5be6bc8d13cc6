"""Intervals and paired tests for bits per character, by the methods of those for error rates."""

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
"""To a bit, since resampling adds whole numbers. At this scale, the room that `limits` makes for a few unseen
errors vanishes, and its room for skew and for few sentences stays."""
_SCALE = 100 * _STEPS


class _Counts(NamedTuple):
    """What a comparison reads of alignments: here each sentence's steps of a bit, and its characters."""

    names: list[str]
    errors: Ints
    sizes: Ints


class BitsComparison(Comparison):
    """Intervals and differences are in bits per character."""

    def __init__(
        self, sentences: Mapping[str, Sequence[str]], systems: Mapping[str, Sequence[Floats]], seed: int
    ) -> None:
        """A system has, for each of its replicates, the bits of each sentence."""
        names, sizes = list(sentences), np.array(list(map(characters, sentences.values())))
        self._words_per_character = sum(map(len, sentences.values())) / sizes.sum()

        def counts(bits: Floats) -> Alignments:
            return cast(Alignments, _Counts(names, np.rint(_STEPS * bits).astype(np.int64), sizes))

        trainings = {name: Trainings(list(map(counts, own))) for name, own in systems.items()}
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
        """It needs aligned words, so all its figures are NaN."""
        return SegmentTest._make([math.nan] * len(SegmentTest._fields))

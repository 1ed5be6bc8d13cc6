"""NIST's matched-pairs sentence-segment word error test (MAPSSWE), after Gillick and Cox (1989).

An utterance is cut wherever both systems have two correct words in a row. The test assumes that the errors of
the segments are independent, which is untrue if several speakers read the same sentence.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from morphgrid.arrays import Bools, Ints, offsets
from morphgrid.scoring.alignments import CORRECT, INSERTION, Alignments
from morphgrid.scoring.significance import least_p


class SegmentTest(NamedTuple):
    p_value: float  # two-sided
    segments: int  # the number of segments in which either system has an error
    mean: float  # the mean per segment of the first system's errors minus the second's
    deviation: float
    z: float


class Track(NamedTuple):
    """A system's side of the test, with an entry for each reference word and each utterance's start."""

    cuts: Bools  # whether the system allows a cut here; there is one more at the very end
    errors: Ints  # the number of errors before this point


def track(alignments: Alignments) -> Track:
    """Return one system's side of the test, which can be reused against any other system."""
    steps, starts = alignments.steps, alignments.starts
    right = steps == CORRECT
    # The roll crosses utterances. That is harmless, since there is a cut between them anyway.
    cuts = right & np.roll(right, 1)
    words = np.flatnonzero(steps != INSERTION)
    first_words = offsets(alignments.sizes)
    errors = offsets(~right)[np.insert(words, first_words, starts)]
    return Track(np.insert(cuts[words], first_words, True), errors.astype(np.int32))


def segment_test(a: Track, b: Track) -> SegmentTest:
    """Test whether two systems differ in their errors per segment."""
    cuts = np.flatnonzero(a.cuts & b.cuts)
    errors_a, errors_b = np.diff(a.errors[cuts]), np.diff(b.errors[cuts])
    count = int(np.count_nonzero(errors_a + errors_b))
    # The sums are of integers, so that the order of the utterances cannot change the last digit.
    differences = (errors_a - errors_b).astype(np.int64)
    total, squares = int(differences.sum()), int(differences @ differences)
    mean = total / count if count else math.nan
    if count < 2:
        return SegmentTest(math.nan, count, mean, math.nan, math.nan)
    deviation = math.sqrt((count * squares - total**2) / count / (count - 1))
    if not deviation:
        return SegmentTest(least_p(count) if total else 1.0, count, mean, 0.0, math.nan if total else 0.0)
    z = mean / deviation * math.sqrt(count)
    return SegmentTest(float(2 * ndtr(-abs(z))), count, mean, deviation, z)

"""Many systems on one set: each one's interval, the tests of any pair, and who is tied with the winner.

A pair's figures depend neither on the other systems nor on the order of the utterances.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from morphgrid.errors import UserError
from morphgrid.scoring import segments, significance
from morphgrid.scoring.alignments import Alignments
from morphgrid.scoring.segments import SegmentTest
from morphgrid.scoring.significance import LEVEL, Difference

By = Literal["sentence", "speaker"]


class Verdict(NamedTuple):
    """The result of the paired bootstrap of one system against another."""

    p_value: float
    p_holm: float
    difference: float  # its rate minus the other's
    low: float  # the 95 % interval of the difference, not corrected
    high: float
    outcome: Literal["tied", "worse", "better"] | None  # None: too few groups for any difference to pass


class _Groups:
    """The errors of all systems, summed by group and resampled with the same draws."""

    def __init__(self, labels: Sequence[str], systems: Mapping[str, Alignments], seed: int) -> None:
        places = {label: place for place, label in enumerate(sorted(set(labels)))}
        groups = np.array([places[label] for label in labels], dtype=np.int64)
        sizes = np.bincount(groups, next(iter(systems.values())).sizes).astype(np.float64)
        order = np.argsort(sizes, kind="stable")
        self.words = sizes[order]
        self.errors = {
            name: np.bincount(groups, one.errors)[order].astype(np.float64) for name, one in systems.items()
        }
        # A pair needs its groups in one order. An interval takes that of `significance.interval`.
        ranked = [significance.ranked(errors, self.words) for errors in self.errors.values()]
        table = np.array([*self.errors.values(), *ranked])
        sums, self.totals = significance.resample(table, self.words, seed)
        self.paired = dict(zip(systems, sums[: len(systems)], strict=True))
        self.alone = dict(zip(systems, sums[len(systems) :], strict=True))


class Comparison:
    def __init__(
        self,
        references: Mapping[str, Sequence[str]],
        systems: Mapping[str, Alignments],
        speakers: Mapping[str, str] | None,
        seed: int,
    ) -> None:
        """`systems` were aligned to these references. Without `speakers`, all by speaker is NaN."""
        names = list(references)
        if any(system.names != names for system in systems.values()):
            raise ValueError("Every system must be aligned to the same references, in the same order.")
        if speakers is not None and (lost := [name for name in names if name not in speakers]):
            raise UserError(f"{len(lost)} utterances have no speaker, such as {lost[0]}.")
        self._systems = systems
        self._labels: dict[By, list[str]] = {
            "sentence": [" ".join(words) for words in references.values()],
            "speaker": ["" if speakers is None else speakers[name] for name in names],
        }
        self._grouped = cache(lambda by: _Groups(self._labels[by], systems, seed))
        self._track = cache(lambda name: segments.track(systems[name]))
        self._differences: dict[tuple[str, str, By], Difference] = {}
        self._counts = {by: len(set(labels)) for by, labels in self._labels.items()}

    def groups(self, by: By = "sentence") -> int:
        """Return the number of distinct sentences, or of speakers."""
        return self._counts[by]

    def wer(self, system: str) -> float:
        errors, words = self._systems[system].errors.sum(), self._systems[system].sizes.sum()
        return float(100 * errors / words) if words else math.nan

    def interval(self, system: str, by: By = "sentence") -> tuple[float, float]:
        """Return the 95 % interval of the system's WER."""
        groups = self._grouped(by)
        rates = 100 * groups.alone[system] / groups.totals
        return significance.rate_interval(groups.errors[system], groups.words, rates)

    def bootstrap(self, a: str, b: str, by: By = "sentence") -> Difference:
        """Test a's WER minus b's by the paired bootstrap."""
        if (a, b, by) not in self._differences:
            groups = self._grouped(by)
            rates = 100 * (groups.paired[a] - groups.paired[b]) / groups.totals
            differences = groups.errors[a] - groups.errors[b]
            self._differences[a, b, by] = significance.bootstrap_test(differences, groups.words, rates)
        return self._differences[a, b, by]

    def t_test(self, a: str, b: str, by: By = "sentence") -> float:
        """Return the p value of Student's paired test of the errors in each group."""
        groups = self._grouped(by)
        return significance.t_test(groups.errors[a] - groups.errors[b])

    def segment_test(self, a: str, b: str) -> SegmentTest:
        """Run NIST's MAPSSWE test. Its p value is NaN for a single sentence."""
        test = segments.segment_test(self._track(a), self._track(b))
        return test if self.groups() > 1 else test._replace(p_value=math.nan)

    def verdicts(self, winner: str, by: By = "sentence") -> dict[str, Verdict]:
        """Test every other system against a winner that was chosen on other data, with Holm's correction."""
        judged = self._judged(((name, winner) for name in self._systems if name != winner), by)
        return {name: verdict for (name, _), verdict in judged.items()}

    def all_verdicts(self, by: By = "sentence") -> dict[tuple[str, str], Verdict]:
        """Test each system against every later one, with Holm's correction over all pairs."""
        return self._judged(combinations(self._systems, 2), by)

    def _judged(self, pairs: Iterable[tuple[str, str]], by: By) -> dict[tuple[str, str], Verdict]:
        tests = {pair: self.bootstrap(*pair, by) for pair in pairs}
        corrected = significance.holm([test.p_value for test in tests.values()])
        decidable = significance.least_p(self.groups(by)) * len(tests) < LEVEL
        verdicts = {}
        for (pair, test), p_holm in zip(tests.items(), corrected, strict=True):
            outcome: Literal["tied", "worse", "better"] | None = None
            if decidable and not math.isnan(p_holm):
                outcome = "tied" if p_holm >= LEVEL else "worse" if test.difference > 0 else "better"
            verdicts[pair] = Verdict(test.p_value, p_holm, test.difference, test.low, test.high, outcome)
        return verdicts

"""Many systems on one set: each one's interval, the tests of any pair, and who is tied with the winner.

A pair's figures depend neither on the other systems nor on the order of the utterances.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from morphgrid.arrays import Floats
from morphgrid.errors import UserError
from morphgrid.scoring import segments, significance, training_noise
from morphgrid.scoring.alignments import Alignments
from morphgrid.scoring.segments import SegmentTest
from morphgrid.scoring.significance import LEVEL, Difference
from morphgrid.scoring.training_noise import Noise

By = Literal["sentence", "speaker"]


class Verdict(NamedTuple):
    """The result of the paired bootstrap of one system against another."""

    p_value: float
    p_holm: float
    difference: float  # its rate minus the other's
    low: float  # the 95 % interval of the difference, not corrected
    high: float
    outcome: Literal["tied", "worse", "better"] | None  # None: too few groups for any difference to pass


class Trainings(NamedTuple):
    """The replicates of one system."""

    alignments: Sequence[Alignments]
    folds_apart: bool = False
    """Whether the folds of a replicate share nothing random, so that each fold's luck is its own."""


class _Sums:
    """The words and the errors of all systems, summed by label. A system has a row per replicate."""

    def __init__(self, labels: Sequence[str], systems: Mapping[str, Trainings]) -> None:
        places = {label: place for place, label in enumerate(sorted(set(labels)))}
        groups = np.array([places[label] for label in labels], dtype=np.int64)
        sizes = np.bincount(groups, next(iter(systems.values())).alignments[0].sizes).astype(np.float64)
        order = np.argsort(sizes, kind="stable")
        self.words = sizes[order]
        self.replicates = {
            name: np.array([np.bincount(groups, one.errors)[order] for one in own.alignments], np.float64)
            for name, own in systems.items()
        }


class _Groups(_Sums):
    """The mean errors of all systems in each group, and in resamples that have the same draws."""

    def __init__(self, labels: Sequence[str], systems: Mapping[str, Trainings], seed: int) -> None:
        super().__init__(labels, systems)
        self.errors = {name: own.mean(axis=0) for name, own in self.replicates.items()}
        whole = [own.sum(axis=0) for own in self.replicates.values()]
        # A pair needs its groups in one order. An interval takes that of `significance.interval`.
        table = np.array([*whole, *(significance.ranked(errors, self.words) for errors in whole)])
        sums, self.totals = significance.resample(table, self.words, seed)
        means = sums / np.array([[len(own)] for own in self.replicates.values()] * 2)
        self.paired = dict(zip(systems, means[: len(systems)], strict=True))
        self.alone = dict(zip(systems, means[len(systems) :], strict=True))

    def resampled_difference(self, a: str, b: str) -> Floats:
        rates: Floats = 100 * (self.paired[a] - self.paired[b]) / self.totals
        return rates


class Comparison:
    def __init__(
        self,
        references: Mapping[str, Sequence[str]],
        systems: Mapping[str, Alignments | Trainings],
        speakers: Mapping[str, str] | None,
        seed: int,
        folds: Sequence[str] = (),
    ) -> None:
        """`systems` were aligned to these references, and `folds` has each one's fold, if there are any.

        Without `speakers`, all by speaker is NaN.
        """
        names = list(references)
        self._systems = {
            name: own if isinstance(own, Trainings) else Trainings([own]) for name, own in systems.items()
        }
        if any(one.names != names for own in self._systems.values() for one in own.alignments):
            raise ValueError("Every system must be aligned to the same references, in the same order.")
        if speakers is not None and (lost := [name for name in names if name not in speakers]):
            raise UserError(f"{len(lost)} utterances have no speaker, such as {lost[0]}.")
        self._labels: dict[By, list[str]] = {
            "sentence": [" ".join(words) for words in references.values()],
            "speaker": ["" if speakers is None else speakers[name] for name in names],
        }
        self._grouped = cache(lambda by: _Groups(self._labels[by], self._systems, seed))
        self._by_fold = cache(lambda apart: _Sums((apart and folds) or [""] * len(names), self._systems))
        self._track = cache(lambda name: segments.track(self._systems[name].alignments[0]))
        self._differences: dict[tuple[str, str, By], Difference] = {}
        self._counts = {by: len(set(labels)) for by, labels in self._labels.items()}

    def groups(self, by: By = "sentence") -> int:
        """Return the number of distinct sentences, or of speakers."""
        return self._counts[by]

    def replicates(self, system: str) -> int:
        return len(self._systems[system].alignments)

    def wer(self, system: str) -> float:
        """Return the mean WER of the system's replicates."""
        own = self._systems[system].alignments
        errors, words = sum(one.errors.sum() for one in own), sum(one.sizes.sum() for one in own)
        return float(100 * errors / words) if words else math.nan

    def interval(self, system: str, by: By = "sentence") -> tuple[float, float]:
        """Return the 95 % interval of the system's WER."""
        groups = self._grouped(by)
        rates = 100 * groups.alone[system] / groups.totals
        low, high = significance.rate_interval(groups.errors[system], groups.words, rates)
        low, high = training_noise.widened(self.wer(system), low, high, self._noises(by, system))
        return max(low, 0.0), high

    def bootstrap(self, a: str, b: str, by: By = "sentence", chances: float = 1) -> Difference:
        """Test a's WER minus b's by the paired bootstrap, with the luck of training if it was sampled."""
        if (a, b, by) not in self._differences:
            groups = self._grouped(by)
            differences, rates = groups.errors[a] - groups.errors[b], groups.resampled_difference(a, b)
            self._differences[a, b, by] = significance.bootstrap_test(differences, groups.words, rates)
        noises = [own._replace(chances=chances) for own in self._noises(by, a, b)]
        return training_noise.retested(self._differences[a, b, by], noises)

    def words_to_settle(self, a: str, b: str, comparisons: int = 1, by: By = "sentence") -> float:
        """Return about how many test words would tell two systems apart, if they differ as they do here."""
        groups, difference = self._grouped(by), self.wer(a) - self.wer(b)
        deviation, words = float(groups.resampled_difference(a, b).std()), int(groups.words.sum())
        return training_noise.words_to_settle(
            difference, deviation, self._noises(by, a, b), words, comparisons
        )

    def t_test(self, a: str, b: str, by: By = "sentence") -> float:
        """Return the p value of Student's paired test of the mean errors in each group."""
        groups = self._grouped(by)
        return significance.t_test(groups.errors[a] - groups.errors[b])

    def segment_test(self, a: str, b: str) -> SegmentTest:
        """Run NIST's MAPSSWE test. Its p value is NaN for a single sentence, and for replicates."""
        test = segments.segment_test(self._track(a), self._track(b))
        applies = self.groups() > 1 and self.replicates(a) == self.replicates(b) == 1
        return test if applies else test._replace(p_value=math.nan)

    def _noises(self, by: By, a: str, b: str | None = None) -> list[Noise]:
        """Replicates are paired by their numbers, which holds whether or not they share a model."""
        if b is not None and self.replicates(a) != self.replicates(b):
            return self._noises(by, a) + self._noises(by, b)
        if self.replicates(a) == 1:
            return []
        apart = self._systems[a].folds_apart and (b is None or self._systems[b].folds_apart)
        groups, folds = self._grouped(by), self._by_fold(apart)
        by_group, by_fold = (
            own.replicates[a] - (0 if b is None else own.replicates[b]) for own in (groups, folds)
        )
        return training_noise.noise(by_group, groups.words, by_fold, folds.words)

    def verdicts(self, winner: str, by: By = "sentence") -> dict[str, Verdict]:
        """Test every other system against a winner that was chosen on other data, with Holm's correction.

        Those data judged the same trainings, so the winner may be the one whose trainings were luckiest.
        That luck is therefore corrected over all pairs of systems.
        """
        pairs = [(name, winner) for name in self._systems if name != winner]
        judged = self.judged(pairs, by, chances=len(self._systems) / 2)
        return {name: verdict for (name, _), verdict in judged.items()}

    def judged(
        self, pairs: Iterable[tuple[str, str]], by: By, chances: float = 1
    ) -> dict[tuple[str, str], Verdict]:
        """Test these pairs, with Holm's correction over them."""
        tests = {pair: self.bootstrap(*pair, by) for pair in pairs}
        strict = tests.values() if chances == 1 else (self.bootstrap(*pair, by, chances) for pair in tests)
        corrected = significance.holm([test.p_value for test in strict])
        decidable = significance.least_p(self.groups(by)) * len(tests) < LEVEL
        verdicts = {}
        for (pair, test), p_holm in zip(tests.items(), corrected, strict=True):
            outcome: Literal["tied", "worse", "better"] | None = None
            if decidable and not math.isnan(p_holm):
                outcome = "tied" if p_holm >= LEVEL else "worse" if test.difference > 0 else "better"
            verdicts[pair] = Verdict(test.p_value, p_holm, test.difference, test.low, test.high, outcome)
        return verdicts

    def ties(self, verdicts: Mapping[tuple[str, str], Verdict], by: By) -> dict[tuple[str, str], float]:
        """Return the test words that would settle each tie among verdicts that were judged together."""
        tied = [pair for pair, verdict in verdicts.items() if verdict.outcome == "tied"]
        return {pair: self.words_to_settle(*pair, len(tied), by) for pair in tied}

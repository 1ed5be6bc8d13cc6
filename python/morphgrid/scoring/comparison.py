"""Comparing many systems on one set: intervals, tests of any pair, and ties with the winner.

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
    difference: float  # this system's rate minus the other's
    low: float  # the 95 % interval of the difference, without Holm's correction
    high: float
    outcome: Literal["tied", "worse", "better"] | None  # None if the groups are too few for a verdict


class Trainings(NamedTuple):
    """The replicates of one system."""

    alignments: Sequence[Alignments]
    folds_apart: bool = False
    """Whether the folds of a replicate share nothing random, so that their noise is independent."""


class _Sums:
    """The words and the errors of all systems, summed by label. A system has a row per replicate."""

    def __init__(self, labels: Sequence[str], systems: Mapping[str, Trainings]) -> None:
        places = {label: place for place, label in enumerate(sorted(set(labels)))}
        groups = np.array([places[label] for label in labels], dtype=np.int64)
        sizes = np.bincount(groups, next(iter(systems.values())).alignments[0].sizes).astype(np.float64)
        order = np.argsort(sizes, kind="stable")
        self.words = sizes[order]
        self.replicates = {
            name: np.array([np.bincount(groups, run.errors)[order] for run in runs.alignments], np.float64)
            for name, runs in systems.items()
        }


class _Groups(_Sums):
    """Each system's mean errors in each group, and in resamples whose draws all systems share."""

    def __init__(self, labels: Sequence[str], systems: Mapping[str, Trainings], seed: int) -> None:
        super().__init__(labels, systems)
        self.errors = {name: rows.mean(axis=0) for name, rows in self.replicates.items()}
        whole = [rows.sum(axis=0) for rows in self.replicates.values()]
        # A paired test needs both systems' groups in the same order. A single system's interval uses the
        # order of `significance.interval`, so that the two give the same result.
        table = np.array([*whole, *(significance.ranked(errors, self.words) for errors in whole)])
        sums, self.totals = significance.resample(table, self.words, seed)
        means = sums / np.array([[len(rows)] for rows in self.replicates.values()] * 2)
        self.paired = dict(zip(systems, means[: len(systems)], strict=True))
        self.alone = dict(zip(systems, means[len(systems) :], strict=True))

    def resampled_difference(self, a: str, b: str) -> Floats:
        rates: Floats = 100 * (self.paired[a] - self.paired[b]) / self.totals
        return rates


class Comparison:
    """The intervals and paired tests of several systems on one set."""

    def __init__(
        self,
        references: Mapping[str, Sequence[str]],
        systems: Mapping[str, Alignments | Trainings],
        speakers: Mapping[str, str] | None,
        seed: int,
        folds: Sequence[str] = (),
    ) -> None:
        """`systems` must be aligned to these references. With folds, `folds` names each reference's fold.

        Without `speakers`, every figure by speaker is NaN.
        """
        names = list(references)
        self._systems = {
            name: runs if isinstance(runs, Trainings) else Trainings([runs]) for name, runs in systems.items()
        }
        if any(run.names != names for runs in self._systems.values() for run in runs.alignments):
            raise ValueError("Every system must be aligned to the same references, in the same order.")
        if speakers is not None and (missing := [name for name in names if name not in speakers]):
            raise UserError(f"{len(missing)} utterances have no speaker, such as {missing[0]}.")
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
        runs = self._systems[system].alignments
        errors, words = sum(run.errors.sum() for run in runs), sum(run.sizes.sum() for run in runs)
        return float(100 * errors / words) if words else math.nan

    def interval(self, system: str, by: By = "sentence") -> tuple[float, float]:
        """Return the 95 % interval of the system's WER."""
        groups = self._grouped(by)
        rates = 100 * groups.alone[system] / groups.totals
        low, high = significance.rate_interval(groups.errors[system], groups.words, rates)
        low, high = training_noise.widened(self.wer(system), low, high, self._noises(by, system))
        return max(low, 0.0), high

    def bootstrap(self, a: str, b: str, by: By = "sentence", chances: float = 1) -> Difference:
        """Test a's WER minus b's by the paired bootstrap. With replicates, training noise is included."""
        if (a, b, by) not in self._differences:
            groups = self._grouped(by)
            differences, rates = groups.errors[a] - groups.errors[b], groups.resampled_difference(a, b)
            self._differences[a, b, by] = significance.bootstrap_test(differences, groups.words, rates)
        noises = [noise._replace(chances=chances) for noise in self._noises(by, a, b)]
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
        """Return the training noise of a's rate, or of its difference from b's.

        Replicates are paired by their numbers, which is valid whether or not they share a model.
        """
        if b is not None and self.replicates(a) != self.replicates(b):
            return self._noises(by, a) + self._noises(by, b)
        if self.replicates(a) == 1:
            return []
        apart = self._systems[a].folds_apart and (b is None or self._systems[b].folds_apart)
        groups, folds = self._grouped(by), self._by_fold(apart)
        by_group, by_fold = (
            sums.replicates[a] - (0 if b is None else sums.replicates[b]) for sums in (groups, folds)
        )
        return training_noise.noise(by_group, groups.words, by_fold, folds.words)

    def verdicts(self, winner: str, by: By = "sentence") -> dict[str, Verdict]:
        """Test every other system against a winner that was chosen on other data, with Holm's correction.

        The choice was made with the same trained models, so the winner may simply have had the luckiest
        trainings. Training noise is therefore corrected over all pairs of systems.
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
        """Return the number of test words that would settle each tie among one set of corrected verdicts."""
        tied = [pair for pair, verdict in verdicts.items() if verdict.outcome == "tied"]
        return {pair: self.words_to_settle(*pair, len(tied), by) for pair in tied}

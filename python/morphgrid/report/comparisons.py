"""The paired tests, as columns of results.tsv and rows of comparisons.tsv."""

import math
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from morphgrid.report.results import WER, Measure, Row, formatted
from morphgrid.report.tables import write_tsv
from morphgrid.scoring.comparison import By, Comparison, Verdict
from morphgrid.scoring.significance import why_no_interval

PAIR_COLUMNS = {
    "set": "", "cell": "", "other": "", "wer_difference": ".2f", "ci_low": ".2f", "ci_high": ".2f",
    "p_bootstrap": ".4f", "p_t_test": ".4f", "p_matched_pairs": ".4f", "p_holm": ".4f", "verdict": "",
    "no_interval": "", "words_to_settle": ".0f",
}  # fmt: skip
UNTESTED = "untested"


class PairTest(NamedTuple):
    """The bootstrap's p value for two systems, and the 95 % interval of their difference. Any may be NaN."""

    p_value: float
    low: float
    high: float

    def interval(self, digits: str) -> str:
        """Return the interval as `low to high`, or an empty string if there is none."""
        return f"{self.low:{digits}} to {self.high:{digits}}" if self.low <= self.high else ""


class PairTests:
    """The tests that comparisons.tsv has for one set."""

    def __init__(self, rows: Iterable[Row], subset: str) -> None:
        self._rows = {(row["cell"], row["other"]): row for row in rows if row["set"] == subset}

    def between(self, a: str, b: str) -> PairTest:
        """Return the test of `a` minus `b`, whichever of them the file names first."""
        row = self._rows.get((a, b)) or self._rows[b, a]
        p_value, low, high = (float(row[key] or "nan") for key in ("p_bootstrap", "ci_low", "ci_high"))
        return PairTest(p_value, low, high) if row["cell"] == a else PairTest(p_value, -high, -low)


def against_winner(
    comparison: Comparison, winner: str, by: By, measure: Measure = WER
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each other system's name, and the columns of results.tsv that test it against the winner."""
    verdicts = comparison.verdicts(winner, by)
    ties = comparison.ties({(name, winner): verdict for name, verdict in verdicts.items()}, by)
    for name, verdict in verdicts.items():
        columns = {
            "verdict": verdict.outcome or UNTESTED,
            measure.difference: verdict.difference,
            "difference_low": verdict.low,
            "difference_high": verdict.high,
            "p_bootstrap": verdict.p_value,
            "p_holm": verdict.p_holm,
            "words_to_settle": ties.get((name, winner)),
        }
        # Without a p value the WER has no interval either, and the row's `no_interval` says why already.
        yield name, columns | ({} if math.isnan(verdict.p_value) else _no_interval(verdict, by))


def pair_rows(
    comparison: Comparison, pairs: Iterable[tuple[str, str]], by: By, measure: Measure = WER
) -> Iterator[dict[str, Any]]:
    """Yield a row of comparisons.tsv for each pair of systems."""
    ties = comparison.ties(verdicts := comparison.judged(pairs, by), by)
    for (a, b), verdict in verdicts.items():
        yield {
            "cell": a,
            "other": b,
            measure.difference: verdict.difference,
            "ci_low": verdict.low,
            "ci_high": verdict.high,
            "p_bootstrap": verdict.p_value,
            "p_t_test": comparison.t_test(a, b, by),
            "p_matched_pairs": comparison.segment_test(a, b).p_value,
            "p_holm": verdict.p_holm,
            "verdict": verdict.outcome or UNTESTED,
            **_no_interval(verdict, by),
            "words_to_settle": ties.get((a, b)),
        }


def _no_interval(verdict: Verdict, by: By) -> dict[str, str]:
    return {"no_interval": why_no_interval(by, of_difference=True) if math.isnan(verdict.low) else ""}


def write_pairs(path: Path, pairs: Iterable[Mapping[str, Any]], measure: Measure = WER) -> None:
    columns = {measure.difference if key == WER.difference else key: own for key, own in PAIR_COLUMNS.items()}
    columns |= dict.fromkeys((measure.difference, "ci_low", "ci_high"), measure.digits)
    rows = ([formatted(pair[key], spec) for key, spec in columns.items()] for pair in pairs)
    write_tsv(path, [list(columns), *rows])

"""The systems on one test set, in their order on dev."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from morphgrid.report.caveats import marked
from morphgrid.report.results import BY_FOLD, COMBINATION, Measure, Row, is_plain_outside, measure_of, ranked
from morphgrid.report.tables import p_text

# In the order of their colours and markers in the plots.
UNIT_KINDS = (
    "word",
    "syllable",
    "morpheme",
    "morfessor",
    "sentencepiece",
    "grapheme",
    COMBINATION,
    "bpe",
    "given",
)


class Entry(NamedTuple):
    """One system's results on a test set and on dev."""

    place: int
    """Its rank on dev, from 1. Outside systems come after those of the grid."""
    name: str
    dev: Row
    """Its row on dev, which an outside system may lack."""
    row: Row

    @property
    def label(self) -> str:
        """Its name, marked if a weight is at its limit."""
        return marked(self.name, self.row)

    @property
    def scored(self) -> bool:
        return self.row["status"] == "ok"

    @property
    def outside(self) -> bool:
        """Whether it is an outside system without any rescoring."""
        return is_plain_outside(self.row)

    @property
    def combines(self) -> bool:
        return self.row["unit"] == COMBINATION

    @property
    def kind(self) -> str:
        """The kind of its unit, with which the column `unit` starts."""
        return next((kind for kind in UNIT_KINDS if self.row["unit"].startswith(kind)), self.row["unit"])

    @property
    def by_fold(self) -> bool:
        """Whether it is the row of the folds' own choices."""
        return self.row["unit"] == BY_FOLD

    @property
    def choices(self) -> dict[str, list[str]]:
        """For the row of the folds' own choices, the folds that chose each cell."""
        pairs = (
            [pair.split("=") for pair in self.row["chosen"].split(",")]
            if self.by_fold and self.scored
            else []
        )
        return {cell: [fold for fold, own in pairs if own == cell] for _, cell in pairs}

    @property
    def replicates(self) -> int:
        return int(self.row.get("replicates") or 1)

    @property
    def to_settle(self) -> float:
        """The test words that would settle its tie with the winner, or NaN if it is not tied."""
        return float(self.row.get("words_to_settle") or "nan")

    @property
    def verdict(self) -> str:
        return self.row["verdict"] if self.scored else "failed"

    @property
    def measure(self) -> Measure:
        return measure_of(self.row)

    @property
    def figure(self) -> str:
        """Its WER or its bits per character, as results.tsv has it."""
        return self.row[self.measure.key]

    @property
    def exact(self) -> float:
        """Its figure before rounding, from which differences are taken."""
        return self.measure.scale * self.number(self.measure.total) / self.number(self.measure.size)

    @property
    def difference(self) -> float:
        """Its figure minus the winner's, or NaN if it was not tested."""
        return self.number(self.measure.difference)

    def number(self, key: str) -> float:
        return float(self.row[key] or "nan")

    def span(self, low: str, high: str) -> str:
        """Return the interval in these two columns as `low to high`, or nothing if it has none."""
        return self.row[low] and f"{self.row[low]} to {self.row[high]}"

    def paired_test(self) -> str:
        """Return the figures of its test against the winner, or nothing if it has none."""
        if not self.row["p_bootstrap"]:
            return ""
        span = self.span("difference_low", "difference_high")
        alone, holm = (p_text(self.row[key]) for key in ("p_bootstrap", "p_holm"))
        return (
            f"95 % interval {span}; " * bool(span) + f"p {_equal(alone)}, and {holm} with Holm's correction"
        )


class Standing(NamedTuple):
    set: str
    entries: list[Entry]
    """The winner first."""

    @property
    def measure(self) -> Measure:
        return self.entries[0].measure

    @property
    def scored(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.scored]

    @property
    def replicates(self) -> int:
        """How many times the cells that have anything random were trained."""
        return max(entry.replicates for entry in self.entries)

    @property
    def means_note(self) -> str:
        """The sentence which says that the figures are means over replicates."""
        means = f"{self.measure.plural} are means over {self.replicates} trainings"
        return f"{means}, whose spread the verdicts allow for."

    @property
    def ties_needing_words(self) -> list[Entry]:
        """The ties with the winner that a larger test set would settle, the one that needs least first."""
        ties = (entry for entry in self.entries if math.isfinite(entry.to_settle))
        return sorted(ties, key=lambda entry: entry.to_settle)

    @property
    def ties_needing_replicates(self) -> list[Entry]:
        """The ties with the winner that no test set would settle, since the trainings differ too much."""
        return [entry for entry in self.entries if math.isinf(entry.to_settle) and entry.difference]

    @property
    def best_single(self) -> Entry | None:
        """If a combination won, the single system that was best on dev among those that compete."""
        singles = (entry for entry in self.scored if not entry.combines and not entry.outside)
        return next(singles, None) if self.entries[0].combines else None

    @property
    def ahead_on_dev(self) -> list[Entry]:
        """The outside systems that beat the winner on dev, where they do not compete."""
        errors = [float(entry.dev.get("errors") or -1) for entry in self.entries]
        return [entry for entry, own in zip(self.entries, errors, strict=True) if 0 <= own < errors[0]]

    @property
    def why_passed_over(self) -> str:
        """Why the systems of `ahead_on_dev` did not win."""
        which = "a system that lacks a set" if self.entries[0].outside else "an outside system"
        return f"{which} does not compete"


def _equal(p: str) -> str:
    return p if p.startswith("<") else f"= {p}"


def standings(results: Sequence[Row]) -> list[Standing]:
    """Return the systems on each test set, in their order on dev."""
    rows = {(row["set"], row["cell"]): row for row in results}
    order = dict.fromkeys([*ranked(results), *(row["cell"] for row in results)])
    dev = {row["cell"]: row for row in results if row["set"] == "dev"}
    return [
        Standing(
            subset,
            [
                Entry(place, name, dev.get(name, {}), rows[subset, name])
                for place, name in enumerate(order, 1)
                if (subset, name) in rows
            ],
        )
        for subset in dict.fromkeys(row["set"] for row in results if row["set"] != "dev")
    ]

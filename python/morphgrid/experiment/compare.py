"""Paired tests between the cells of two experiments, on the test utterances that they share."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from morphgrid.corpora.speech.prepared import fold_of, speakers_of
from morphgrid.errors import UserError, nearest
from morphgrid.experiment.published import finished_rows
from morphgrid.files import read_table
from morphgrid.pipeline import folders
from morphgrid.pipeline.planner import DATA
from morphgrid.pipeline.results.plan import RANKING
from morphgrid.report import OUT_OF_DATE
from morphgrid.report.comparisons import PAIR_COLUMNS, pair_rows
from morphgrid.report.results import ranked, read_results
from morphgrid.scoring.alignments import align_all
from morphgrid.scoring.comparison import By, Comparison, Trainings

COLUMNS = {"cell": "", "other": "", "wer": ".2f", "other_wer": ".2f"} | PAIR_COLUMNS
COLUMNS |= dict.fromkeys(("replicates", "other_replicates", "utterances", "ref_words"), "d")
MOST_PAIRS = 5000

_Key = tuple[str, int]
"""An utterance's id without its fold, and a count from 1 that tells apart the folds that test it."""


class Compared(NamedTuple):
    rows: list[dict[str, Any]]
    """A row per pair, with the keys of `COLUMNS`. `cell` is from the first experiment, `other` the second."""
    notes: list[str]


class _Side:
    """One experiment's results on a test set."""

    def __init__(self, exp: Path, subset: str) -> None:
        self.exp, self._subset, rows = exp, subset, finished_rows(exp)
        if why := rows[0].get(OUT_OF_DATE):
            raise UserError(f"The results in {exp} are out of date. {why}")
        if subset not in (sets := dict.fromkeys(row["set"] for row in rows if row["set"] != "dev")):
            raise UserError(f"{exp} has no test set '{subset}'. {nearest(subset, sets)}")
        self._rows = {row["cell"]: row for row in rows if row["set"] == subset and row["status"] == "ok"}
        if not any(row["hyp"] for row in self._rows.values()):
            raise UserError(f"{exp} has no hypotheses on {subset}.")
        self.cells = [name for name in dict.fromkeys([*ranked(rows), *self._rows]) if name in self._rows]
        """The finished cells, the best on dev first."""
        self.references, seen = read_table(exp / self._rows[self.cells[0]]["ref"]), Counter[str]()
        self.names: dict[_Key, str] = {}
        for name in self.references:
            seen[utterance := name.rpartition("/")[2]] += 1
            self.names[utterance, seen[utterance]] = name

    def named(self, cells: Sequence[str]) -> list[str]:
        """Return the cells without repeats, after checking that each has a result."""
        for cell in cells:
            if cell not in self._rows:
                raise UserError(f"{self.exp} has no finished cell '{cell}'. {nearest(cell, self.cells)}")
        return list(dict.fromkeys(cells))

    def replicates(self, cell: str) -> list[dict[str, str]]:
        """Return a row with `hyp` for each of a cell's replicates."""
        rows = [self._rows[cell]]
        if int(rows[0].get("replicates") or 1) > 1:
            rows = read_results(folders.Ranking(self.exp / RANKING).replicates)
            rows = [row for row in rows if (row["cell"], row["set"]) == (cell, self._subset)]
        return rows

    def speakers(self) -> dict[str, str] | None:
        folds = dict.fromkeys(map(fold_of, self.references))
        data = {fold: self.exp / "folds" / fold / DATA if fold else self.exp / DATA for fold in folds}
        return speakers_of(data, self._subset)


def compare(
    experiments: tuple[Path, Path],
    cells: tuple[Sequence[str], Sequence[str]],
    every_pair: bool,
    subset: str,
    by: By,
    seed: int,
) -> Compared:
    """Test cells of the first experiment against cells of the second, with Holm's correction."""
    first, second = sides = [_Side(exp, subset) for exp in experiments]
    pairs = _pairs(first, second, first.named(cells[0]), second.named(cells[1]), every_pair)
    if len(pairs) > MOST_PAIRS:
        raise UserError(f"That makes {len(pairs):,} pairs, and the limit is {MOST_PAIRS:,}. Name the cells.")
    keys, notes = _shared(first, second, subset)
    references = {first.names[key]: first.references[first.names[key]] for key in keys}
    folds = list(map(fold_of, references))
    same_folds, systems = folds == [fold_of(second.names[key]) for key in keys], {}
    for place, side in enumerate(sides):
        for cell in dict.fromkeys(pair[place] for pair in pairs):
            replicates = side.replicates(cell)
            tables = (read_table(side.exp / row["hyp"]) for row in replicates)
            shared = ({first.names[key]: table[side.names[key]] for key in keys} for table in tables)
            apart = same_folds and replicates[0].get("folds_apart") == "True"
            # The experiments may have cells of the same name, so each name gets the prefix 0 or 1.
            systems[f"{place}{cell}"] = Trainings([align_all(references, hyp) for hyp in shared], apart)
    speakers = first.speakers() if by == "speaker" else None
    if by == "speaker" and not speakers:
        raise UserError(f"{first.exp} names no speakers, so they cannot be resampled.")
    comparison = Comparison(references, systems, speakers, seed, folds)
    sizes = {"set": subset, "utterances": len(keys), "ref_words": sum(map(len, references.values()))}
    rows = list(pair_rows(comparison, [(f"0{a}", f"1{b}") for a, b in pairs], by))
    for row in rows:
        for column, prefix in {"cell": "", "other": "other_"}.items():
            row[f"{prefix}wer"] = comparison.wer(row[column])
            row[f"{prefix}replicates"] = comparison.replicates(row[column])
            row[column] = row[column][1:]
    if any(min(row["replicates"], row["other_replicates"]) == 1 for row in rows):
        notes.append(
            "A verdict on a cell that was trained once holds only for that model. Two trainings of one "
            "recipe can differ by points of WER. To allow for that, set `replicates: 3` in both recipes."
        )
    return Compared([row | sizes for row in rows], notes)


def _pairs(
    first: _Side, second: _Side, ours: Sequence[str], theirs: Sequence[str], every_pair: bool
) -> list[tuple[str, str]]:
    """Return the pairs of cells to test.

    By default, these are the two winners, and then the cells that have the same name in both experiments. If
    no name is shared, every pair is tested.
    """
    namesakes = [(cell, cell) for cell in first.cells if cell in second.cells]
    if ours or theirs or every_pair or not namesakes:
        return list(product(ours or first.cells, theirs or second.cells))
    return list(dict.fromkeys([(first.cells[0], second.cells[0]), *namesakes]))


def _shared(first: _Side, second: _Side, subset: str) -> tuple[list[_Key], list[str]]:
    """Return the utterances with the same id and reference in both, and notes on those left out."""
    both = [key for key in first.names if key in second.names]
    same = [key for key in both if first.references[first.names[key]] == second.references[second.names[key]]]
    if not any(first.references[first.names[key]] for key in same):
        examples = " and ".join(next(iter(side.names))[0] for side in (first, second))
        cause = "Those with the same id have other words." if both else f"Their first ids are {examples}."
        raise UserError(f"{first.exp} and {second.exp} share no utterance of {subset}. {cause}")
    notes = [
        f"Left out: {lone:,} utterances that only {side.exp} tests."
        for side in (first, second)
        if (lone := len(side.names) - len(both))
    ]
    if differing := sorted(set(both).difference(same)):
        notes.append(
            f"Left out: {len(differing):,} utterances whose references differ, such as {differing[0][0]}."
        )
    return same, notes

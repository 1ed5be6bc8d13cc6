"""Stage 10: results.tsv, with the winner on dev and every other row tested against it."""

import math
import shutil
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any

from morphgrid.corpora.speech.prepared import fold_of, speakers_of
from morphgrid.engine.task import Task
from morphgrid.errors import MorphgridError
from morphgrid.files import read_json, read_table
from morphgrid.pipeline import folders
from morphgrid.pipeline.results.rows import Row, mean_figures, replicates_of
from morphgrid.report.results import BY_FOLD, WER, is_plain_outside, ranked, write_results
from morphgrid.scoring.perplexity import common_perplexities
from morphgrid.scoring.stored import load_alignments, load_word_scores

if TYPE_CHECKING:
    from morphgrid.scoring.comparison import By, Comparison

_Figures = dict[str, Any]


class Rank(Task, folders.Ranking):
    """Write results.tsv, replicates.tsv and comparisons.tsv from the scores of all cells."""

    stage, allow_failed_inputs = 10, True
    measure = WER

    cells: Sequence[Row]
    data: Mapping[str, folders.Speech | None]
    by: "By"
    seed: int

    def run(self) -> None:
        from morphgrid.report.comparisons import write_pairs

        cells = list(self.cells)
        rivals = [cell for cell in cells if not is_plain_outside(cell["labels"])] or cells
        if not any(replicates_of(cell, "dev") for cell in rivals):
            raise MorphgridError("no cell was scored.")
        # An outside system may lack a set.
        subsets = list(dict.fromkeys(["dev", *(subset for cell in cells for subset in cell["scores"])]))
        cells[:0] = self._by_fold(subsets)
        by_set = {own: self._rows(own, [cell for cell in cells if own in cell["scores"]]) for own in subsets}
        rows, pairs = [row for own in by_set.values() for row in own], list[_Figures]()
        winner, at_limit = ranked(rows)[0], {row["cell"]: row.get("at_limit") for row in by_set["dev"]}
        for subset, own in by_set.items():
            if scored := {row["cell"]: row for row in own if row["status"] == "ok"}:
                pairs += self._test(subset, scored, {cell["labels"]["cell"]: cell for cell in cells}, winner)
            for name, row in scored.items():
                row["at_limit"] = at_limit.get(name)
        columns = {**self.measure.columns, "replicate": "d", "folds_apart": ""}
        write_results(self.results, rows, self.measure.columns)
        of_each = {
            key: columns[key]
            for key in ("cell", "set", "replicate", *self.measure.by_replicate, "folds_apart")
        }
        write_results(self.replicates, (one for row in rows for one in row.get("each", ())), of_each)
        write_pairs(self.comparisons, pairs, self.measure)

    def compare(
        self,
        subset: str,
        cells: Sequence[Row],
        references: Mapping[str, list[str]],
        speakers: dict[str, str] | None,
    ) -> "Comparison":
        """Return the comparison of these cells on a set."""
        from morphgrid.scoring.comparison import Comparison, Trainings

        systems = {
            cell["labels"]["cell"]: Trainings(
                [load_alignments(one.path, references) for one in replicates_of(cell, subset)],
                cell.get("folds_apart", False),
            )
            for cell in cells
        }
        folds = list(map(fold_of, references)) if len(self.data) > 1 else []
        return Comparison(references, systems, speakers, self.seed, folds)

    @property
    def _data(self) -> dict[str, Path]:
        return {fold: folder.path for fold, folder in self.data.items() if folder}

    def _by_fold(self, subsets: Sequence[str]) -> list[Row]:
        """Return the row of the folds' own choices, if each must choose by itself and they disagree."""
        from morphgrid.pipeline.results import fold_choice

        if not fold_choice.dev_is_tested(self._data, subsets[1:]):
            return []
        rivals = [cell for cell in self.cells if not is_plain_outside(cell["labels"])]
        rivals = rivals or [cell for cell in self.cells if len(cell["scores"]) == len(subsets)]
        chosen = fold_choice.choices([cell for cell in rivals if replicates_of(cell, "dev")])
        if len({row["labels"]["cell"] for row in chosen.values()}) == 1:
            return []
        return [fold_choice.joined(chosen, self.path / BY_FOLD, self.seed)]

    def _rows(self, subset: str, cells: Sequence[Row]) -> list[_Figures]:
        """Return each row's figures on a set, with those of its replicates under the key `each`."""
        rows: list[_Figures] = [{"set": subset, "status": "failed", **cell["labels"]} for cell in cells]
        every = {cell["labels"]["cell"]: replicates_of(cell, subset) for cell in cells}
        words = {(name, n): load_word_scores(one.path) for name in every for n, one in enumerate(every[name])}
        perplexities = common_perplexities(words)
        apart = {cell["labels"]["cell"]: cell.get("folds_apart") for cell in cells if len(self.data) > 1}
        for row in (row for row in rows if every[row["cell"]]):
            each = [
                read_json(scores.figures) | {"ppl_word": perplexities.get((row["cell"], number))}
                for number, scores in enumerate(every[row["cell"]])
            ]
            row.update(mean_figures(each, self.measure), status="ok", ref=f"{self.name}/ref.{subset}")
            for number, (own, scores) in enumerate(zip(each, every[row["cell"]], strict=True), 1):
                own.update(cell=row["cell"], set=subset, replicate=number, folds_apart=apart.get(row["cell"]))
                own["hyp"] = self._final_path(scores.hypotheses) if self.measure is WER else ""
            row.update(each=each, hyp=each[0]["hyp"])
        return rows

    def _final_path(self, path: Path) -> Path:
        """Return where a file will be once this task's scratch folder has been renamed."""
        return Path(self.name, path.relative_to(self.path)) if path.is_relative_to(self.path) else path

    def _test(
        self, subset: str, scored: Mapping[str, _Figures], cells: Mapping[str, Row], winner: str
    ) -> list[_Figures]:
        """Add the set's size, intervals and verdicts to its rows, and return the tests of all pairs."""
        from morphgrid.report.comparisons import against_winner, pair_rows
        from morphgrid.scoring.significance import why_no_interval

        every = {name: replicates_of(cells[name], subset) for name in scored}
        shutil.copy(first := next(iter(every.values()))[0].references, self.path / f"ref.{subset}")
        references = read_table(first)
        speakers = speakers_of(self._data, subset)
        # `Score` gave every other row its interval. Dev has no tests, so only these rows are compared there.
        no_interval = [
            name for name in scored if len(every[name]) > 1 or name == BY_FOLD or self.measure is not WER
        ]
        compared = [cells[name] for name in (no_interval if subset == "dev" else scored)]
        comparison = self.compare(subset, compared, references, speakers)
        for name in no_interval:
            scored[name]["ci_low"], scored[name]["ci_high"] = comparison.interval(name, self.by)
        sizes = {"utterances": len(references), "sentences": comparison.groups()}
        for row in scored.values():
            row.update(sizes, speakers=speakers and len(set(speakers.values())))
            row["no_interval"] = why_no_interval(self.by) if math.isnan(row["ci_low"]) else ""
        if winner in scored:
            scored[winner]["verdict"] = "winner"
        if subset == "dev":
            return []
        for name, columns in (
            against_winner(comparison, winner, self.by, self.measure) if winner in scored else ()
        ):
            scored[name].update(columns)
        pairs = combinations([name for name in scored if name != BY_FOLD], 2)
        return [{"set": subset, **pair} for pair in pair_rows(comparison, pairs, self.by, self.measure)]

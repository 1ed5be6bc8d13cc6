"""Stage 10: results.tsv, with the winner on dev and every other row tested against it."""

import math
import shutil
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypedDict

from morphgrid.corpora.speech.prepared import speakers_of
from morphgrid.engine.task import Task
from morphgrid.errors import MorphgridError
from morphgrid.files import read_json, read_table
from morphgrid.pipeline import folders
from morphgrid.report.results import is_yardstick, ranked, write_results
from morphgrid.scoring.perplexity import common_perplexities
from morphgrid.scoring.stored import load_alignments, load_word_scores

if TYPE_CHECKING:
    from morphgrid.scoring.comparison import By


class Row(TypedDict):
    labels: dict[str, str]
    scores: Mapping[str, folders.Scores | None]
    """By set. A cell that failed has None, and gets a row without figures."""


class Rank(Task, folders.Ranking):
    stage, allow_failed_inputs = 10, True

    cells: Sequence[Row]
    data: Mapping[str, folders.Speech | None]
    by: "By"
    seed: int

    def run(self) -> None:
        from morphgrid.report.comparisons import against_winner, all_pairs, write_pairs
        from morphgrid.scoring.comparison import Comparison
        from morphgrid.scoring.significance import why_no_interval

        cells, by = self.cells, self.by
        rivals = [cell for cell in cells if not is_yardstick(cell["labels"])] or cells
        if not any(cell["scores"].get("dev") for cell in rivals):
            raise MorphgridError("no cell was scored.")
        data = {fold: folder.path for fold, folder in self.data.items() if folder}
        # An outside system may lack a set.
        subsets = dict.fromkeys(["dev", *(subset for cell in cells for subset in cell["scores"])])
        by_set = {own: self._rows(own, [cell for cell in cells if own in cell["scores"]]) for own in subsets}
        rows, pairs = [row for own in by_set.values() for row in own], list[dict[str, Any]]()
        winner = ranked(rows)[0]
        for subset, own in by_set.items():
            if not (scored := {row["cell"]: row for row in own if row["status"] == "ok"}):
                continue
            shutil.copy(next(iter(scored.values()))["hyp"].with_name("ref"), self.path / f"ref.{subset}")
            references = read_table(self.path / f"ref.{subset}")
            speakers = speakers_of(data, subset)
            at_limit = {row["cell"]: row.get("at_limit") for row in rows if row["set"] == "dev"}
            for name, row in scored.items():
                row["at_limit"] = at_limit.get(name)
                row["no_interval"] = why_no_interval(by) if math.isnan(row["ci_low"]) else ""
                row["utterances"] = len(references)
                row["sentences"] = len(set(map(tuple, references.values())))
                row["speakers"] = speakers and len(set(speakers.values()))
            if winner in scored:
                scored[winner]["verdict"] = "winner"
            if subset != "dev":
                systems = {name: load_alignments(scored[name]["hyp"].parent, references) for name in scored}
                comparison = Comparison(references, systems, speakers, self.seed)
                for name, columns in against_winner(comparison, winner, by) if winner in scored else ():
                    scored[name] |= columns
                pairs += [{"set": subset, **pair} for pair in all_pairs(comparison, by)]
        write_results(self.results, rows)
        write_pairs(self.comparisons, pairs)

    def _rows(self, subset: str, cells: Sequence[Row]) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = [{"set": subset, "status": "failed", **cell["labels"]} for cell in cells]
        for row, cell in zip(rows, cells, strict=True):
            if scores := cell["scores"][subset]:
                row.update(read_json(scores.figures), status="ok")
                row.update(ref=f"{self.name}/ref.{subset}", hyp=scores.hypotheses)
        scored = {row["cell"]: load_word_scores(row["hyp"].parent) for row in rows if row["status"] == "ok"}
        perplexities = common_perplexities(scored)
        return [row | {"ppl_word": perplexities.get(row["cell"])} for row in rows]

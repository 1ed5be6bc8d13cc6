"""Stage 10: choosing the winner where one fold's dev sentences are another's test sentences.

The errors on all dev sets together would then let test sentences choose. So each fold chooses on its own dev
set, and the winner is the row that takes each fold's hypotheses from that fold's choice.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from morphgrid.corpora.speech.prepared import fold_of, pooled_field
from morphgrid.files import read_json, read_table, write_json, write_table
from morphgrid.pipeline import folders
from morphgrid.pipeline.results.rows import Row, replicates_of
from morphgrid.report.results import BY_FOLD
from morphgrid.scoring.alignments import align_all
from morphgrid.scoring.figures import error_rates
from morphgrid.scoring.stored import save_alignments, save_word_scores


def dev_is_tested(data: Mapping[str, Path], test_sets: Sequence[str]) -> bool:
    """Return whether there are folds, and a sentence of one's dev set is in a test set."""
    if len(data) < 2:
        return False
    dev = set(pooled_field(data, "dev", "text").values())
    return any(not dev.isdisjoint(pooled_field(data, subset, "text").values()) for subset in test_sets)


def choices(rivals: Sequence[Row]) -> dict[str, Row]:
    """Return, for each fold, the first of the rows with the fewest errors on its dev set."""
    folds = list(map(fold_of, read_table(replicates_of(rivals[0], "dev")[0].references)))

    def mean_errors(row: Row) -> dict[str, float]:
        errors, replicates = Counter[str](), replicates_of(row, "dev")
        for scores in replicates:
            for fold, count in zip(folds, read_json(scores.figures)["utterance_errors"], strict=True):
                errors[fold] += count
        return {fold: errors[fold] / len(replicates) for fold in folds}

    table = [(mean_errors(row), row) for row in rivals]
    return {fold: min(table, key=lambda entry: entry[0][fold])[1] for fold in dict.fromkeys(folds)}


def joined(chosen: Mapping[str, Row], out: Path, seed: int) -> Row:
    """Return the row that takes each fold from that fold's choice, and write its scores into `out`."""
    rows, names = chosen.values(), ",".join(f"{fold}={row['labels']['cell']}" for fold, row in chosen.items())
    subsets = [
        subset for subset in next(iter(rows))["scores"] if all(subset in row["scores"] for row in rows)
    ]
    replicates: list[dict[str, folders.Scores | None]] = []
    for number in range(max(1 + len(row.get("later", ())) for row in rows)):
        replicates.append(dict.fromkeys(subsets))
        for subset in subsets:
            if all((every := {fold: replicates_of(row, subset) for fold, row in chosen.items()}).values()):
                parts = {fold: own[number % len(own)] for fold, own in every.items()}
                replicates[-1][subset] = _score(parts, out / str(number + 1) / subset, names, seed)
    return Row(
        labels={"cell": BY_FOLD, "unit": BY_FOLD, "rescoring": "none"},
        scores=replicates[0],
        later=replicates[1:],
        folds_apart=all(row.get("folds_apart", True) for row in rows),
    )


def _score(parts: Mapping[str, folders.Scores], path: Path, chosen: str, seed: int) -> folders.Scores:
    out, tables = folders.Scores(path), {fold: read_table(own.hypotheses) for fold, own in parts.items()}
    references = read_table(next(iter(parts.values())).references)
    hypotheses = {name: tables[fold_of(name)][name] for name in references}
    write_table(out.references, references)
    write_table(out.hypotheses, hypotheses)
    save_alignments(path, alignments := align_all(references, hypotheses))
    save_word_scores(path, [])
    figures = error_rates(references, hypotheses, alignments, list(map(tuple, references.values())), seed)
    write_json(out.figures, figures | {"chosen": chosen})
    return out

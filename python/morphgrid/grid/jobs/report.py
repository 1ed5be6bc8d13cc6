"""Stage 10: the tables of all cells."""

import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from morphgrid.errors import MorphgridError
from morphgrid.files import read_json, read_table
from morphgrid.report.results import read_results, write_results
from morphgrid.report.tables import chosen_rows, comparisons, write_markdown, write_tsv
from morphgrid.scoring.perplexity import common_perplexities


def write(
    out: Path, cells: Sequence[Any], tables: Mapping[str, Any], analyses: Mapping[str, Path | None], seed: int
) -> None:
    """A cell that failed has a row without figures."""
    if not any(folder for cell in cells for folder in cell["scores"].values()):
        raise MorphgridError("no cell was scored.")
    rows = []
    pairs = [["set", "cell", "other", "wer_difference", "ci_low", "ci_high", "p_bootstrap", "p_t_test"]]
    for subset in cells[0]["scores"]:
        scored = {cell["labels"]["cell"]: folder for cell in cells if (folder := cell["scores"][subset])}
        figures = {name: read_json(folder / "figures.json") for name, folder in scored.items()}
        perplexities = common_perplexities({name: own.get("word_log10") for name, own in figures.items()})
        for cell in cells:
            row, name = {"set": subset, "status": "failed", **cell["labels"]}, cell["labels"]["cell"]
            if name in scored:
                paths = {"ref": f"{os.environ['MORPHGRID_TASK']}/ref.{subset}", "hyp": scored[name] / "hyp"}
                row |= figures[name] | paths | {"status": "ok", "ppl_word": perplexities.get(name)}
            rows.append(row)
        if scored:
            said = read_table(Path(shutil.copy(next(iter(scored.values())) / "ref", out / f"ref.{subset}")))
            errors = {name: own["utterance_errors"] for name, own in figures.items() if subset != "dev"}
            pairs += [[subset, *pair] for pair in comparisons(errors, list(said.values()), seed)]
    write_results(out / "results.tsv", rows)
    write_tsv(out / "comparisons.tsv", pairs)

    results = read_results(out / "results.tsv")
    titled = {
        name: (table.pop("title"), chosen_rows(results, pairs, **table)) for name, table in tables.items()
    }
    for analysis, folder in analyses.items():
        if folder:
            titled |= {
                f"{analysis}.{name}": table for name, table in read_json(folder / "tables.json").items()
            }
    for name, (title, table) in titled.items():
        write_tsv(out / "tables" / f"{name}.tsv", table)
        write_markdown(out / "tables" / f"{name}.md", title, table)

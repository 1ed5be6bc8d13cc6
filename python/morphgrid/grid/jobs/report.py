"""Stage 10: the table of all cells."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from morphgrid.errors import MorphgridError
from morphgrid.files import read_json, write_table
from morphgrid.grid.jobs.hypotheses import references
from morphgrid.report.results import read_results, write_results
from morphgrid.report.tables import chosen_rows, comparisons, write_markdown, write_tsv
from morphgrid.scoring.perplexity import common_perplexities


def write(out: Path, cells: Sequence[Any], tables: Mapping[str, Any], data: Path | None, seed: int) -> None:
    """A cell that failed has a row without figures."""
    if data is None or not any(folder for cell in cells for folder in cell["scores"].values()):
        raise MorphgridError("no cell was scored.")
    rows = []
    pairs = [["set", "cell", "other", "wer_difference", "ci_low", "ci_high", "p_bootstrap", "p_t_test"]]
    for subset in cells[0]["scores"]:
        said = references(data, subset)
        write_table(out / f"ref.{subset}", said)
        scored = {cell["labels"]["cell"]: folder for cell in cells if (folder := cell["scores"][subset])}
        figures = {name: read_json(folder / "figures.json") for name, folder in scored.items()}
        perplexities = common_perplexities({name: own.get("word_log10") for name, own in figures.items()})
        for cell in cells:
            row, name = {"set": subset, "status": "failed", **cell["labels"]}, cell["labels"]["cell"]
            if name in scored:
                paths = {"ref": f"{os.environ['MORPHGRID_TASK']}/ref.{subset}", "hyp": scored[name] / "hyp"}
                row |= figures[name] | paths | {"status": "ok", "ppl_word": perplexities.get(name)}
            rows.append(row)
        if subset != "dev":
            errors = {name: own["utterance_errors"] for name, own in figures.items()}
            pairs += [[subset, *pair] for pair in comparisons(errors, list(said.values()), seed)]
    write_results(out / "results.tsv", rows)
    write_tsv(out / "comparisons.tsv", pairs)
    for name, table in tables.items():
        chosen = chosen_rows(read_results(out / "results.tsv"), table["rows"], table["columns"])
        write_tsv(out / "tables" / f"{name}.tsv", chosen)
        write_markdown(out / "tables" / f"{name}.md", table["title"], chosen)

"""Stage 10: the table of all cells."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from morphgrid.errors import MorphgridError
from morphgrid.files import read_json, write_table
from morphgrid.grid.jobs.hypotheses import references
from morphgrid.report.results import write_results
from morphgrid.scoring.perplexity import common_perplexities


def write(
    out: Path, cells: Mapping[str, Mapping[str, Path | None]], labels: Mapping[str, Any], data: Path | None
) -> None:
    """A cell that failed has a row without figures."""
    if data is None or not any(folder for sets in cells.values() for folder in sets.values()):
        raise MorphgridError("no cell was scored.")
    rows = []
    for subset in next(iter(cells.values())):
        write_table(out / f"ref.{subset}", references(data, subset))
        scored = {cell: folder for cell, sets in cells.items() if (folder := sets[subset])}
        figures = {cell: read_json(folder / "figures.json") for cell, folder in scored.items()}
        perplexities = common_perplexities({cell: own.pop("word_log10") for cell, own in figures.items()})
        for cell in cells:
            row = {"cell": cell, "set": subset, "status": "failed", **labels[cell]}
            if cell in scored:
                paths = {"ref": f"{os.environ['MORPHGRID_TASK']}/ref.{subset}", "hyp": scored[cell] / "hyp"}
                row |= figures[cell] | paths | {"status": "ok", "ppl_word": perplexities.get(cell)}
            rows.append(row)
    write_results(out / "results.tsv", rows)

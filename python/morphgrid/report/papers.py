"""The tables that a recipe asks for, and a paper's figures beside them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

from morphgrid.report.caveats import AT_LIMIT, intervals_note, limits_note, notes
from morphgrid.report.results import Row
from morphgrid.report.tables import Table


def chosen_table(
    name: str,
    results: Sequence[Row],
    pairs: Sequence[Row],
    title: str,
    rows: Mapping[str, Mapping[str, str]],
    columns: Sequence[str],
    baseline: str | None,
) -> Table:
    """Return a table that the recipe asks for, from the rows of results.tsv and comparisons.tsv (`pairs`).

    `rows[label][heading]` and `baseline` are the names of cells without their acoustic model.
    """
    by_cell = {(row["set"], row["cell"]): row for row in results}
    p_values = {(pair["set"], *sorted([pair["cell"], pair["other"]])): pair["p_t_test"] for pair in pairs}
    keys = [*columns, *(["wer_reduction", "p_t_test"] if baseline else [])]

    def find(subset: str, am: str, system: str | None) -> dict[str, str]:
        return dict(by_cell.get((subset, f"{am}.{system}")) or by_cell.get((subset, system or ""), {}))

    def figures(subset: str, am: str, system: str) -> list[str]:
        row, other = find(subset, am, system), find(subset, am, baseline)
        if row.get("errors") and other.get("errors"):
            reduction = 100 * (float(other["errors"]) - float(row["errors"])) / int(row["ref_words"])
            row["wer_reduction"] = f"{reduction:.2f}"
            row["p_t_test"] = p_values.get((subset, *sorted([row["cell"], other["cell"]])), "")
        return [row.get(key, "") for key in keys]

    # The rows are repeated for each acoustic model. Outside systems and combinations across models have none.
    of_models = [row for row in results if row["cell"].startswith(f"{row['acoustic_model']}.")]
    blocks = dict.fromkeys(
        (row["set"], row["acoustic_model"] if of_models else "") for row in of_models or results
    )
    several = len({am for _, am in blocks}) > 1
    headings = [f"{heading} {key}".strip() for heading in next(iter(rows.values())) for key in keys]
    lines, shown = [], list[Row]()
    for (subset, am), (label, systems) in product(blocks, rows.items()):
        if own := [row for system in systems.values() if (row := find(subset, am, system))]:
            shown += own
            values = [value for system in systems.values() for value in figures(subset, am, system)]
            lines.append([subset, f"{label} ({am})" if several else label, *values])
    note = f"The reduction is in points of WER from {baseline}, and p is not corrected." * bool(baseline)
    if baseline and any(int(row.get("replicates") or 1) > 1 for row in shown):
        note += " The t-test is of the replicates' mean, and ignores how the trainings differ."
    # The labels are the recipe's own, and published figures are found by them, so they take no mark.
    note = notes(note, limits_note(shown, None).removeprefix(f"{AT_LIMIT} "))
    limits = [key for key in columns if key.endswith(("_low", "_high"))]
    note = notes(note, intervals_note(row for row in shown if not all(row[key] for key in limits)))
    return Table(name, title, ["set", "system", *headings], lines, note, labels=2)


def with_published(
    table: Table,
    source: str,
    data: str,
    shared: Sequence[str],
    columns: Sequence[str],
    rows: Mapping[str, Sequence[str]],
) -> Table:
    """Return the table with a paper's figures beside ours.

    The keys of `rows` are a row's first fields, such as `test SylE`. `shared` names the paper's data sets
    if the run uses them too.
    """

    def figures(row: Sequence[str]) -> Sequence[str]:
        starts = [" ".join(row[:length]) for length in range(len(row), 0, -1)]
        starts += [re.sub(r" \([\w-]+\)$", "", start) for start in starts]  # without the acoustic model
        return next((rows[start] for start in starts if start in rows), [""] * len(columns))

    found = zip(columns, zip(*map(figures, table.rows), strict=True), strict=False)
    published = {key: list(column) for key, column in found if key in table.header and any(column)}
    caveat = (
        f"This run also uses {' and '.join(shared)}, but its split and its other data may differ."
        if shared
        else "Different data: the figures cannot be compared, only their order."
    )
    note = f"In brackets: {source.rstrip('.')}. The paper used {data.rstrip('.')}. {caveat}"
    return replace(table, published=published).noted(note) if published else table

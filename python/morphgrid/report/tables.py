"""Tables that a recipe asks for, and the paired tests between cells."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, product
from pathlib import Path
from typing import Any

from morphgrid.files import write_lines
from morphgrid.scoring.significance import paired_bootstrap, paired_t_test

Table = list[list[str]]
"""A header, then rows."""


def chosen_rows(
    results: Sequence[Mapping[str, str]],
    pairs: Table,
    rows: Mapping[str, Mapping[str, str]],
    columns: Sequence[str],
    baseline: str | None,
) -> Table:
    """`rows[label][heading]` and `baseline` are cells less the acoustic model. `pairs` is comparisons.tsv."""
    by_cell = {(row["set"], row["cell"]): row for row in results}
    p_values = {(subset, *sorted([a, b])): row[-1] for subset, a, b, *row in pairs}
    keys = [*columns, *(["wer_reduction", "p_t_test"] if baseline else [])]

    def figures(subset: str, am: str, system: str) -> list[str]:
        row, other = (dict(by_cell.get((subset, f"{am}.{name}"), {})) for name in (system, baseline))
        if row.get("errors") and other.get("errors"):
            row["wer_reduction"] = (
                f"{100 * (int(other['errors']) - int(row['errors'])) / int(row['ref_words']):.2f}"
            )
            row["p_t_test"] = p_values.get((subset, *sorted([row["cell"], other["cell"]])), "")
        return [row.get(key, "") for key in keys]

    blocks = list(dict.fromkeys((row["set"], row["acoustic_model"]) for row in results))
    several = len({am for _, am in blocks}) > 1
    table = [
        [
            "set",
            "system",
            *(f"{heading} {key}".strip() for heading in next(iter(rows.values())) for key in keys),
        ]
    ]
    for (subset, am), (label, systems) in product(blocks, rows.items()):
        if any((subset, f"{am}.{system}") in by_cell for system in systems.values()):
            values = [value for system in systems.values() for value in figures(subset, am, system)]
            table.append([subset, f"{label} ({am})" if several else label, *values])
    return table


def comparisons(
    errors: Mapping[str, Sequence[int]], references: Sequence[Sequence[str]], seed: int
) -> Iterator[list[str]]:
    """For each pair of cells: the difference in WER, its interval, and two p values, by distinct sentence."""
    sizes, sentences = list(map(len, references)), list(map(tuple, references))
    for a, b in combinations(errors, 2):
        test = paired_bootstrap(errors[a], errors[b], sizes, sentences, seed)
        rates = [f"{rate:.2f}" for rate in (test.difference, test.low, test.high)]
        yield [a, b, *rates, f"{test.p_value:.4f}", f"{paired_t_test(errors[a], errors[b], sentences):.4f}"]


def write_tsv(path: Path, table: Iterable[Iterable[Any]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows(table)


def write_markdown(path: Path, title: str, table: Table) -> None:
    def text(value: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&#~]", r"\\\g<0>", " ".join(value.split()))

    header, *rows = (f"| {' | '.join(map(text, row))} |" for row in table)
    write_lines(path, [text(title), "", header, "|---" * len(table[0]) + "|", *rows])

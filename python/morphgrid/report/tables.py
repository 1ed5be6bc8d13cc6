"""Tables that a recipe asks for, and the paired tests between cells."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

from morphgrid.files import write_lines
from morphgrid.scoring.significance import paired_bootstrap, paired_t_test

Table = list[list[str]]
"""A header, then rows."""


def chosen_rows(
    results: Sequence[Mapping[str, str]], rows: Sequence[Sequence[str]], columns: Sequence[str]
) -> Table:
    """`rows` pair a label with a cell's name less its acoustic model."""
    by_cell = {(row["set"], row["cell"]): row for row in results}
    blocks = list(dict.fromkeys((row["set"], row["acoustic_model"]) for row in results))
    several = len({am for _, am in blocks}) > 1
    return [
        ["set", "system", *columns],
        *(
            [
                subset,
                f"{label} ({am})" if several else label,
                *(by_cell[subset, f"{am}.{system}"][c] for c in columns),
            ]
            for subset, am in blocks
            for label, system in rows
            if (subset, f"{am}.{system}") in by_cell
        ),
    ]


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

"""A table, and its TSV and Markdown files."""

import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from morphgrid.files import write_lines

_NUMBER = re.compile(r"[<+-]?\d+(\.\d+)?(e[+-]\d+)?")
_FIGURE = re.compile(rf"({_NUMBER.pattern}( to {_NUMBER.pattern})?|inf)?")
_HEADINGS = {
    "set": "Set", "system": "System", "cell": "Cell", "lexicon_size": "Lexicon", "lm_tokens": "LM tokens",
    "ngrams": "N-grams", "oov": "OOV", "ppl": "PPL", "ppl_word": "PPL/word", "swer": "SWER", "wer": "WER",
    "cer": "CER", "oracle_wer": "Oracle", "rtf": "RTF", "alpha": "α", "wer_reduction": "WER reduction",
    "p_t_test": "p, t-test", "p_holm": "p, Holm", "chosen": "Chosen", "wer_difference": "Δ WER",
    "verdict": "Verdict", "at_limit": "At limit", "wer_sd": "SD", "words_to_settle": "Words to settle",
    "bits_per_char": "Bits/char", "text_words": "Words of text", "speech_hours": "Hours of speech",
    "bits_sd": "SD", "bits_difference": "Δ bits/char",
}  # fmt: skip


class Column(NamedTuple):
    """A column of a table, as people read it."""

    heading: str
    values: list[str]
    numeric: bool
    published: list[str]
    """The paper's figure for each row. The list is empty if the paper has none for this column."""


@dataclass
class Table:
    name: str
    """The name of its files, without an extension."""
    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""
    labels: int = 1
    """The number of columns on the left that are text, even where they look like numbers."""
    published: dict[str, list[str]] = field(default_factory=dict)
    """For some headings, a paper's figure in each row."""

    def noted(self, more: str) -> "Table":
        """Return the table with a sentence added to its note."""
        return replace(self, note=f"{self.note} {more}".strip())

    @cached_property
    def columns(self) -> list[Column]:
        columns = []
        for place, key in enumerate(self.header):
            values = [row[place] for row in self.rows]
            if key.endswith("p_t_test"):
                values = ["<0.0001" if value == "0.0000" else value for value in values]
            numeric = place >= self.labels and all(map(_FIGURE.fullmatch, values))
            start, _, last = key.rpartition(" ")
            heading = _HEADINGS.get(last, last)
            if start:  # Test WER, but Test bits/char.
                heading = f"{start} {heading.lower() if last in ('cell', 'bits_per_char') else heading}"
            columns.append(Column(heading, values, numeric, self.published.get(key, [])))
        return columns


def typeset(figure: str) -> str:
    """Return the figure with commas between its thousands, and with a true minus sign."""
    return re.sub(r"(?<!e)-", "−", re.sub(r"(?<![.\d])\d{4,}", lambda whole: f"{int(whole[0]):,}", figure))


def p_text(value: str) -> str:
    """Show a p value with the three digits of results.tsv, which are not rounded again."""
    return value and ("<0.001" if float(value) < 0.001 else f"{float(value):#.3g}")


def write_tsv(path: Path, rows: Iterable[Sequence[str]]) -> None:
    def text(value: str) -> str:
        """Put an apostrophe before a text that a spreadsheet would run as a formula."""
        return f"'{value}" if re.match(r"\s*[=+@-].", value, re.S) and not _FIGURE.fullmatch(value) else value

    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows(map(text, row) for row in rows)


def tsv_rows(table: Table) -> list[list[str]]:
    """Return the header and the rows. A paper's figures come last, so that ours keep their places."""
    added = [[f"published {key}", *figures] for key, figures in table.published.items()]
    return [[*row, *(column[n] for column in added)] for n, row in enumerate([table.header, *table.rows])]


def markdown(table: Table) -> list[str]:
    def text(value: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&#~$]", r"\\\g<0>", " ".join(value.split()))

    def line(values: Iterable[str]) -> str:
        return f"| {' | '.join(map(text, values))} |"

    def value(column: Column, row: int) -> str:
        theirs = column.published[row] if column.published else ""
        return f"{column.values[row]} ({theirs})" if theirs else column.values[row]

    return [
        re.sub(r"^(\d*)([-+.)=])", r"\1\\\2", text(table.title)),
        "",
        line(column.heading for column in table.columns),
        "".join("|---:" if column.numeric else "|---" for column in table.columns) + "|",
        *(line(value(column, row) for column in table.columns) for row in range(len(table.rows))),
        *(["", text(table.note)] if table.note else []),
    ]


def write_plain(folder: Path, table: Table) -> None:
    """Write the table as TSV and as Markdown."""
    write_tsv(folder / f"{table.name}.tsv", tsv_rows(table))
    write_lines(folder / f"{table.name}.md", markdown(table))

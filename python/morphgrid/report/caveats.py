"""The notes that go with a result, in the terminal and in the report alike.

`at_limit` and `no_interval` are read with `get`, since a results.tsv of release 0.2.0 has neither column.
"""

from collections.abc import Iterable, Sequence

from morphgrid.report.results import Row

AT_LIMIT = "*"
"""Marks a cell with a weight on a limit of its range."""
LIMITS = "Tuning stopped at the limit of a weight's range, so the best weight may lie beyond it"
BITS_NOTE = "Bits per character cover all of the set's text, with unknown words spelled out."
REPLICATES_NEEDED = "Only more replicates would settle the tie with {}."


def marked(name: str, row: Row) -> str:
    """Return the name, with a mark if the row has a weight at its limit."""
    return f"{name} {AT_LIMIT}" if row.get("at_limit") else name


def limits_note(rows: Iterable[Row], most: int | None = 6) -> str:
    """Return a footnote that names the weights at their limits, in the first `most` cells that have any."""
    stuck = {row["cell"]: row["at_limit"] for row in rows if row.get("at_limit")}
    cells = [f"{name} ({weights})" for name, weights in stuck.items()]
    if most and len(cells) > most:
        cells[most:] = [f"and {len(cells) - most} more, which results.tsv names"]
    return f"{AT_LIMIT} {LIMITS}: {'; '.join(cells)}." if cells else ""


def intervals_note(rows: Iterable[Row]) -> str:
    """Return a note on why any of these rows have no interval."""
    reasons = dict.fromkeys(row["no_interval"] for row in rows if row.get("no_interval"))
    return " ".join(f"Not shown: {reason}." for reason in reasons)


def words_needed(amount: str, replicates: int) -> str:
    """Return the start of a sentence on what would settle a tie. With replicates, it is a lower bound."""
    if replicates > 1:
        return f"At least {amount} test words, and perhaps more replicates,"
    return f"About {amount} test words"


def listed(items: Sequence[str]) -> str:
    """Return the items as `a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def notes(*sentences: str) -> str:
    """Return the sentences that are not empty, as one note."""
    return " ".join(filter(None, sentences))

"""What each rescoring adds to the row that it builds on."""

from collections.abc import Sequence

from morphgrid.report.comparisons import PairTests
from morphgrid.report.results import Row
from morphgrid.report.standing import Entry, Standing
from morphgrid.report.tables import Table, p_text


def steps_table(standing: Standing, pairs: Sequence[Row]) -> Table | None:
    """Return a table that tests each rescored cell against the one that it builds on, or None if it is empty.

    That is the cell with the same unit and LM which has the most of its rescorings, but not all of them.
    """
    tests, rows = PairTests(pairs, standing.set), []
    stacks = {entry.name: _stack(entry) for entry in standing.scored if not entry.combines}
    cells = {entry.name: entry for entry in standing.scored}
    for name, (base, steps) in sorted(stacks.items(), key=lambda item: (item[1][0], len(item[1][1]))):
        below = [other for other, own in stacks.items() if own[0] == base and set(own[1]) < set(steps)]
        if not below:
            continue
        before = max(below, key=lambda other: len(stacks[other][1]))
        test = tests.between(name, before)
        rows.append(
            [
                before,
                "+".join(step for step in steps if step not in stacks[before][1]),
                cells[before].figure,
                cells[name].figure,
                f"{cells[name].exact - cells[before].exact:+.2f}",
                test.interval(".2f"),
                p_text(f"{test.p_value:.3g}" if test.p_value <= 1 else ""),
            ]
        )
    header = ["cell", "Added", "Before", "After", "wer_difference", "95 % interval", "p"]
    note = "Each row gives a cell's WER in percent before and after a rescoring is added, so a negative "
    note += "Δ WER is a gain. The test is the paired bootstrap, and p is not corrected for the other rows."
    title = f"What each rescoring adds on {standing.set}"
    return Table(f"steps.{standing.set}", title, header, rows, note, labels=2) if rows else None


def _stack(entry: Entry) -> tuple[str, list[str]]:
    """Return the name of the cell without rescoring, and the names of this one's rescorings."""
    if entry.row["rescoring"] in ("none", ""):
        return entry.name, []
    base, _, steps = entry.name.rpartition(".")
    return base, steps.split("+")

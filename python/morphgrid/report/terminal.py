"""The ranked table that ends a run."""

from collections.abc import Sequence

from morphgrid.report.caveats import intervals_note, limits_note, marked
from morphgrid.report.results import Row, ranked
from morphgrid.report.standing import standings


def ranked_table(rows: Sequence[Row]) -> str:
    blocks, verdicts = [], set()
    for subset, entries in (sets := standings(rows)):
        lines = [["cell", "dev WER", f"{subset} WER", "95 % interval", "OOV", "lexicon", "verdict"]]
        for entry in entries:
            row, span = entry.row, entry.span("ci_low", "ci_high").replace(" to ", "-")
            wers = [entry.dev.get("wer") or ("" if entry.outside else "failed"), row["wer"] or "failed"]
            span = span or "none" * entry.scored
            # The mark goes last, so that the other columns keep their places for a script.
            verdict = marked(row["verdict"], row).strip()
            lines.append([entry.name, *wers, span, row["oov"], row["lexicon_size"], verdict])
            verdicts.add(row["verdict"])
        first, *widths, _ = (max(map(len, column)) for column in zip(*lines, strict=True))
        aligned = (
            [name.ljust(first), *map(str.rjust, figures, widths), last] for name, *figures, last in lines
        )
        why = intervals_note(entry.row for entry in entries if not entry.row["ci_low"])
        tests = (
            f"{entry.name} less the winner: {entry.number('wer_difference'):+.2f} points ({figures})."
            for entry in entries
            if entry.outside and (figures := entry.paired_test())
        )
        blocks.append("\n".join([*("  ".join(line).rstrip() for line in aligned), *tests, why]).rstrip())
    tie = ". The test cannot tell it from those marked as tied." if "tied" in verdicts else ""
    ending = [f"Chosen on dev: {ranked(rows)[0]}{tie}"]
    for standing in sets[:1]:
        if single := standing.best_single:
            ending.append(f"The best single system on dev: {single.name}")
        if ahead := ", ".join(entry.name for entry in standing.ahead_on_dev):
            ending.append(f"Better on dev, but {standing.why_passed_over}: {ahead}")
    return "\n\n".join(filter(None, [*blocks, limits_note(rows), "\n".join(ending)]))

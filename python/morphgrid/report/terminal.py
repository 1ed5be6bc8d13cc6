"""The ranked table that ends a run."""

import math
from collections.abc import Sequence

from morphgrid.report.caveats import intervals_note, limits_note, marked, notes
from morphgrid.report.results import Row, ranked
from morphgrid.report.standing import Entry, Standing, standings


def ranked_table(rows: Sequence[Row]) -> str:
    blocks, verdicts = [], set()
    for subset, entries in (sets := standings(rows)):
        measure = entries[0].measure
        lines = [
            [
                "cell",
                f"dev {measure.name}",
                f"{subset} {measure.name}",
                "95 % interval",
                "OOV",
                "lexicon",
                "verdict",
            ]
        ]
        lines[0][-1:-1] = ["SD"] * (is_mean := Standing(subset, entries).replicates > 1)
        for entry in entries:
            row, span = entry.row, entry.span("ci_low", "ci_high").replace(" to ", "-")
            wers = [
                entry.dev.get(measure.key) or ("" if entry.outside else "failed"),
                entry.figure or "failed",
            ]
            span = span or "none" * entry.scored
            # The mark goes last, so that the other columns keep their places for a script.
            verdict = marked(row["verdict"], row).strip()
            lines.append(
                [
                    entry.name,
                    *wers,
                    span,
                    row["oov"],
                    row["lexicon_size"],
                    *[row.get(measure.sd, "")] * is_mean,
                    verdict,
                ]
            )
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
        below = filter(None, [*tests, why, _to_settle(entries)])
        blocks.append("\n".join([*("  ".join(line).rstrip() for line in aligned), *below]))
    tie = ". The test cannot tell it from those marked as tied." if "tied" in verdicts else ""
    ending = [*filter(None, map(_training, sets[:1])), f"Chosen on dev: {ranked(rows)[0]}{tie}"]
    for standing in sets[:1]:
        choices = standing.entries[0].choices.items()
        ending += (
            f"On its own dev set, {cell} won in fold{'s' * (len(folds) > 1)} {', '.join(folds)}"
            for cell, folds in choices
        )
        if single := standing.best_single:
            ending.append(f"The best single system on dev: {single.name}")
        if ahead := ", ".join(entry.name for entry in standing.ahead_on_dev):
            ending.append(f"Better on dev, but {standing.why_passed_over}: {ahead}")
    return "\n\n".join(filter(None, [*blocks, limits_note(rows), "\n".join(ending)]))


def _to_settle(entries: Sequence[Entry]) -> str:
    needs = sorted(entry.to_settle for entry in entries if math.isfinite(entry.to_settle))
    span = " to ".join(f"{words:,.0f}" for words in dict.fromkeys(needs[:1] + needs[-1:]))
    is_bound = any(entry.replicates > 1 for entry in entries)
    words = (
        f"At least {span} test words, and perhaps more replicates,"
        if is_bound
        else f"About {span} test words"
    )
    noisy = ", ".join(entry.name for entry in entries if math.isinf(entry.to_settle) and entry.difference)
    return notes(
        f"{words} would settle a tie (`words_to_settle` in results.tsv)." * bool(needs),
        f"Only more replicates would settle the tie with {noisy}." * bool(noisy),
    )


def _training(standing: Standing) -> str:
    if standing.replicates > 1:
        means = f"{standing.measure.plural} are means over {standing.replicates} trainings"
        return f"{means}, whose spread the verdicts allow for."
    models = {entry.row["acoustic_model"] for entry in standing.entries} - {""}
    advice = " `replicates: 3` tests other trainings too." * bool(models - {"reused", "letters"})
    return f"The verdicts are about these trained models.{advice}" if models and standing.entries[1:] else ""

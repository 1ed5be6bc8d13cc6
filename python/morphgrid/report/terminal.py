"""The ranked table that ends a run."""

from collections.abc import Iterator, Sequence

from morphgrid.report.caveats import (
    REPLICATES_NEEDED,
    intervals_note,
    limits_note,
    marked,
    notes,
    words_needed,
)
from morphgrid.report.results import Row, ranked
from morphgrid.report.standing import Standing, standings


def ranked_table(rows: Sequence[Row]) -> str:
    """Return a table for each test set of results.tsv, and then the lines that name the winner."""
    sets = standings(rows)
    blocks = ["\n".join([*_table(own), *filter(None, _below_table(own))]) for own in sets]
    has_ties = any(entry.row["verdict"] == "tied" for own in sets for entry in own.entries)
    tie = ". The test cannot tell it from those marked as tied." if has_ties else ""
    ending = [f"Chosen on dev: {ranked(rows)[0]}{tie}"]
    if sets:
        ending = [_training(sets[0]), *ending, *_about_winner(sets[0])]
    return "\n\n".join(filter(None, [*blocks, limits_note(rows), "\n".join(filter(None, ending))]))


def _table(standing: Standing) -> Iterator[str]:
    measure, is_mean = standing.measure, standing.replicates > 1
    headings = [f"dev {measure.name}", f"{standing.set} {measure.name}", "95 % interval", "OOV", "lexicon"]
    lines = [["cell", *headings, *["SD"] * is_mean, "verdict"]]
    for entry in standing.entries:
        row = entry.row
        figures = [
            entry.dev.get(measure.key) or ("" if entry.outside else "failed"),
            entry.figure or "failed",
            entry.span("ci_low", "ci_high").replace(" to ", "-") or "none" * entry.scored,
            row["oov"],
            row["lexicon_size"],
            *[row.get(measure.sd, "")] * is_mean,
        ]
        # The mark of a weight at its limit goes last, so that a script finds the other columns in place.
        lines.append([entry.name, *figures, marked(row["verdict"], row).strip()])
    first, *widths, _ = (max(map(len, column)) for column in zip(*lines, strict=True))
    for name, *figures, verdict in lines:
        yield "  ".join([name.ljust(first), *map(str.rjust, figures, widths), verdict]).rstrip()


def _below_table(standing: Standing) -> Iterator[str]:
    for entry in standing.entries:
        if entry.outside and (figures := entry.paired_test()):
            yield f"{entry.name} less the winner: {entry.difference:+.2f} points ({figures})."
    yield intervals_note(entry.row for entry in standing.entries if not entry.row["ci_low"])
    needs = [entry.to_settle for entry in standing.ties_needing_words]
    span = " to ".join(f"{words:,.0f}" for words in dict.fromkeys(needs[:1] + needs[-1:]))
    words = words_needed(span, standing.replicates)
    noisy = ", ".join(entry.name for entry in standing.ties_needing_replicates)
    yield notes(
        f"{words} would settle a tie (`words_to_settle` in results.tsv)." * bool(needs),
        REPLICATES_NEEDED.format(noisy) * bool(noisy),
    )


def _training(standing: Standing) -> str:
    if standing.replicates > 1:
        return standing.means_note
    models = {entry.row["acoustic_model"] for entry in standing.entries} - {""}
    advice = " `replicates: 3` tests other trainings too." * bool(models - {"reused", "letters"})
    return f"The verdicts are about these trained models.{advice}" if models and standing.entries[1:] else ""


def _about_winner(standing: Standing) -> Iterator[str]:
    for cell, folds in standing.entries[0].choices.items():
        yield f"On its own dev set, {cell} won in fold{'s' * (len(folds) > 1)} {', '.join(folds)}"
    if single := standing.best_single:
        yield f"The best single system on dev: {single.name}"
    if ahead := ", ".join(entry.name for entry in standing.ahead_on_dev):
        yield f"Better on dev, but {standing.why_passed_over}: {ahead}"

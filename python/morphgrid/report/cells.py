"""The table of all cells on a test set."""

from morphgrid.report.caveats import BITS_NOTE, LIMITS, intervals_note, notes
from morphgrid.report.results import WER
from morphgrid.report.standing import Entry, Standing
from morphgrid.report.tables import Table, p_text

_EXPLAINED = {
    "words_to_settle": "Words to settle is the size of test set that would find a tied cell's difference "
    "significant four times in five, if the difference stayed as it is. With inf, no size would.",
    "cer": "CER is the character error rate.",
    "Lattice oracle": "The lattice oracle is the WER of the best paths that the cell's lattices hold.",
    "List oracle": "The list oracle is the WER of the best hypotheses that the cell's N-best lists hold.",
    "oov": "OOV is the percentage of reference words that the cell's units cannot spell.",
    "bits_per_char": BITS_NOTE,
    "rtf": "RTF is the real-time factor, in CPU seconds for a second of speech.",
    "at_limit": f"{LIMITS}.",
}


def cells_table(standing: Standing, by: str) -> Table:
    """Return the table of all cells on a test set, without the columns that no cell has."""
    rows, measure = [_row(entry, standing.set) for entry in standing.entries], standing.measure
    header = [key for key in rows[0] if any(row[key] for row in rows)]
    means = f"Figures are means over {standing.replicates} trainings, and SD is their standard deviation."
    bound = "With replicates, the words to settle are a lower bound, and more replicates may be needed too."
    note = notes(
        "Rates are in percent." * (measure is WER),
        f"Δ {measure.name} is a cell's {measure.name} on {standing.set} minus the winner's, and p comes from "
        f"a paired bootstrap by {by}, with Holm's correction. A cell is tied unless p is below 0.05.",
        f"{means} Intervals and p allow for the differences between trainings." * (measure.sd in header),
        *(text for key, text in _EXPLAINED.items() if key in (*header, measure.key)),
        bound * (measure.sd in header and "words_to_settle" in header),
        intervals_note(entry.row for entry in standing.entries if not entry.row["ci_low"]),
    )
    title = f"All cells on {standing.set}, in their order on dev"
    return Table(f"cells.{standing.set}", title, header, [[row[k] for k in header] for row in rows], note, 0)


def _row(entry: Entry, subset: str) -> dict[str, str]:
    measure, oracle = entry.measure, entry.row["oracle_wer"]
    of_lists = entry.outside or entry.combines or entry.row["rescoring"] not in ("none", "")
    further = "oov", "lexicon_size", "bits_per_char" if measure is WER else "ngrams", "rtf", "at_limit"
    return {
        "#": str(entry.place),
        "cell": entry.name,
        "verdict": entry.verdict,
        f"Dev {measure.key}": entry.dev.get(measure.key, ""),
        f"{subset.capitalize()} {measure.key}": entry.figure,
        measure.sd: entry.row.get(measure.sd, ""),
        "95 % interval": entry.span("ci_low", "ci_high"),
        measure.difference: entry.row[measure.difference] and f"{entry.difference:+{measure.digits}}",
        "p_holm": p_text(entry.row["p_holm"]),
        **{key: entry.row.get(key, "") for key in ("words_to_settle", "cer")},
        "Lattice oracle": "" if of_lists else oracle,
        "List oracle": oracle if of_lists else "",
        **{key: entry.row.get(key, "") for key in further},
    }

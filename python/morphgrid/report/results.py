"""results.tsv: a row per cell and set."""

import csv
import io
import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

COLUMNS = {
    "cell": "", "set": "", "acoustic_model": "", "unit": "", "lm": "", "order": "d", "rescoring": "",
    "lexicon_size": "d", "lm_tokens": "d", "ngrams": "d", "oov": ".2f", "ppl": ".2f", "ppl_word": ".2f",
    "swer": ".2f", "wer": ".2f", "cer": ".2f", "oracle_wer": ".2f", "errors": ".12g", "ref_words": "d",
    "ci_low": ".2f", "ci_high": ".2f", "lm_weight": "g", "word_penalty": "g", "rtf": ".4f",
    "ref": "", "hyp": "", "status": "", "chosen": "", "rescoring_weight": "g", "alpha": ".3f",
    "verdict": "", "wer_difference": ".2f", "difference_low": ".2f", "difference_high": ".2f",
    "p_bootstrap": ".3g", "p_holm": ".3g", "utterances": "d", "sentences": "d", "speakers": "d",
    "at_limit": "", "no_interval": "", "replicates": "d", "wer_sd": ".2f", "words_to_settle": ".0f",
    "bits_per_char": ".4f", "text_words": "d", "speech_hours": ".3f",
}  # fmt: skip
"""The columns, each with its number format."""
_OF_TEXT = {"bits": ".3f", "characters": "d"} | dict.fromkeys(
    ("bits_sd", "bits_difference", "ci_low", "ci_high", "difference_low", "difference_high"), ".4f"
)


class Measure(NamedTuple):
    """What cells are ranked by: its columns in results.tsv, and how the report names it."""

    key: str
    total: str
    size: str
    scale: int
    """The figure is `scale` times `total` over `size`."""
    sd: str
    difference: str
    columns: Mapping[str, str]
    by_replicate: tuple[str, ...]
    """Its columns in replicates.tsv, which has a row per cell, set and replicate."""
    name: str
    plural: str
    title: str
    axis: str
    after: str
    """What follows a figure in a sentence."""
    steps: str
    """What a difference is counted in."""

    @property
    def digits(self) -> str:
        return self.columns[self.key]


WER = Measure(
    "wer", "errors", "ref_words", 100, "wer_sd", "wer_difference", COLUMNS,
    ("wer", "cer", "errors", "ref_words", "lm_weight", "word_penalty", "chosen", "hyp", "bits_per_char"),
    "WER", "WERs", "Word error rate", "WER on {} (%)", "\u00a0%", "points",
)  # fmt: skip
BITS = Measure(
    "bits_per_char", "bits", "characters", 1, "bits_sd", "bits_difference", COLUMNS | _OF_TEXT,
    ("bits_per_char", "bits", "characters", "chosen"),
    "bits/char", "Bits per character", "Bits per character", "Bits per character on {}",
    " bits per character", "bits per character",
)  # fmt: skip
"""The measure of a study of text alone."""

OUTSIDE = "outside"
"""The `unit` of a system whose hypotheses came from elsewhere."""
COMBINATION = "combination"
"""The `unit` of a combination of systems."""
GREEDY = "greedy"
"""The `unit` of an acoustic model's own output, with no language model."""
BY_FOLD = "chosen-by-fold"
"""The `cell` and `unit` of the row that takes each fold from the cell that won on that fold's dev."""

Row = Mapping[str, str]


def measure_of(row: Mapping[str, Any]) -> Measure:
    """Return the measure of a row of results.tsv. Only those of text alone have the column `bits`."""
    return BITS if BITS.total in row else WER


def formatted(value: Any, spec: str) -> str:
    """Format a value for a table. None and NaN are left empty."""
    return "" if value is None or (isinstance(value, float) and math.isnan(value)) else format(value, spec)


def as_text(columns: Iterable[str], rows: Iterable[Row]) -> str:
    """Return the rows as tab-separated text with a header."""
    writer = csv.DictWriter(text := io.StringIO(), list(columns), delimiter="\t", lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def write_results(
    path: Path, rows: Iterable[Mapping[str, Any]], columns: Mapping[str, str] = COLUMNS
) -> None:
    texts = ({key: formatted(row.get(key), spec) for key, spec in columns.items()} for row in rows)
    path.write_text(as_text(columns, texts), encoding="utf-8", newline="")


def read_results(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def is_plain_outside(row: Mapping[str, Any]) -> bool:
    """Return whether a row is an outside system without rescoring. It is shown for comparison only."""
    return bool(row["unit"] == OUTSIDE and row.get("rescoring", "") in ("none", ""))


def ranked(rows: Collection[Mapping[str, Any]]) -> list[str]:
    """Return the names of the cells that may win, the best on dev first. Ties keep the recipe's order.

    A plain outside system competes only in a recipe that has nothing else, and only if it has every set.
    """
    sets = Counter(row["cell"] for row in rows)
    most = max(sets.values(), default=0)
    dev = [row for row in rows if row["set"] == "dev"]
    dev = [row for row in dev if not is_plain_outside(row)] or [
        row for row in dev if sets[row["cell"]] == most
    ]
    dev.sort(key=lambda row: float(row[measure_of(row).total]) if row["status"] == "ok" else float("inf"))
    return [row["cell"] for row in dev]

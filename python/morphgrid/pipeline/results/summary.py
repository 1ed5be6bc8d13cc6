"""Stage 10: tables of what a run used and left out, from the notes of stage 1."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from morphgrid.corpora.speech.prepared import listed, pooled_name, speakers_of
from morphgrid.files import read_json, read_table
from morphgrid.languages.cleaning import DECODED
from morphgrid.pipeline.folders import Normalized, Text
from morphgrid.report.tables import Table

HELD_OUT_TEXT = "Held-out text"
"""The title of the table of sets in a study of text alone."""
_MOST_CAUSES = 8


def data_tables(
    data: Mapping[str, Path],
    sets: Sequence[str],
    texts: Mapping[str, Text],
    sources: Mapping[str, Normalized],
    lost: Mapping[str, int],
    title: str,
) -> list[Table]:
    """Return the tables of the sets, of the LM texts, and of what was left out.

    `title` is that of the first. `lost` counts the utterances without a hypothesis, by cell and set.
    """
    sizes = []
    for name, text in texts.items():
        summary = read_json(text.summary)
        sizes.append(
            [name.replace("text/", ""), *(str(summary[key]) for key in ("sentences", "words", "types"))]
        )
    left_out = [*_utterances_left_out(data), *_text_left_out(sources, texts)]
    cause = "utterances without a hypothesis, counted as deleted"
    left_out += ([name, cause, str(count)] for name, count in lost.items() if count)
    note = (
        "Text that could not be read aloud is counted in words or marks. "
        "The lists are in data/, normalized/ and text/*/leaks.tsv."
    )
    tables = [
        _sets_table(data, sets, title),
        Table("data.text", "Language-model text", ["Text", "Sentences", "Words", "Distinct words"], sizes),
        Table("data.left_out", "What was left out", ["From", "What", "Count"], left_out, note),
    ]
    return [table for table in tables if table.rows]


def _sets_table(data: Mapping[str, Path], sets: Sequence[str], title: str) -> Table:
    rows = []
    for fold, folder in data.items():
        for subset in (name for name in ("train", *sets) if (folder / name / "text").exists()):
            texts, durations = read_table(folder / subset / "text").values(), folder / subset / "utt2dur"
            seconds = sum(float(n) for (n,) in read_table(durations).values()) if durations.exists() else 0
            counts = {
                "Speakers": len(set((speakers_of({fold: folder}, subset) or {}).values())),
                "Sentences" if title == HELD_OUT_TEXT else "Utterances": len(texts),
                "Distinct sentences": len(set(map(tuple, texts))),
                "Words": sum(map(len, texts)),
            }
            row = {"set": pooled_name(fold, subset), "Minutes": f"{seconds / 60:.1f}" if seconds else ""}
            rows.append(row | {key: str(count or "") for key, count in counts.items()})
    header = [key for key in rows[0] if any(row[key] for row in rows)]
    return Table("data.speech", title, header, [[row[key] for key in header] for row in rows])


def _utterances_left_out(data: Mapping[str, Path]) -> Iterator[list[str]]:
    for fold, folder in data.items():
        causes = Counter(
            row["cause"] for row in listed(folder / "left_out.tsv") + listed(folder / "unused.tsv")
        )
        common = dict(causes.most_common(_MOST_CAUSES))
        if rest := causes.total() - sum(common.values()):
            common["other causes"] = rest
        for cause, count in common.items():
            yield [pooled_name(fold, "speech"), f"utterances: {cause}", str(count)]


def _text_left_out(sources: Mapping[str, Normalized], texts: Mapping[str, Text]) -> Iterator[list[str]]:
    for name, folder in sources.items():
        for cause, count in Counter(read_json(folder.left_out)).most_common():
            if cause != DECODED:
                yield [name, f"not read: {cause}", str(count)]
    causes = {
        "duplicates": "repeated sentences",
        "leaks": "sentences that repeat dev or test",
        "source_sentences": "other sentences of the works that dev or test were read from",
        "files_left_out": "whole files that dev or test were read from",
    }
    for name, text in texts.items():
        summary = read_json(text.summary)
        yield from ([name, cause, str(summary[key])] for key, cause in causes.items() if summary.get(key))

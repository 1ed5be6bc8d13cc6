"""A table with a row for each recording or segment: CSV, TSV, a workbook, JSON lines or Parquet.

That includes Hugging Face's audio folders, whose table is metadata.csv, .jsonl or .parquet, and its Parquet
shards, which hold the audio itself.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path

from morphgrid.corpora.records import Recording, Settings, SpeechCorpus, Utterance
from morphgrid.corpora.speech_formats import headings
from morphgrid.corpora.speech_formats.columns import Table, read_tables
from morphgrid.corpora.speech_formats.places import SETS, CorpusFolder, ids_of, segment_id, set_name
from morphgrid.corpora.speech_formats.sheets import EMBEDDED
from morphgrid.corpora.speech_formats.sound_files import channels
from morphgrid.corpora.speech_formats.speakers import set_labels_apart
from morphgrid.corpora.speech_formats.times import whole_number_unit
from morphgrid.errors import UserError

_KINDS = ((".csv", ".tsv"), (".parquet",), (".xlsx", ".xlsm"), (".jsonl",))
_CUT_ALREADY = 0.05  # A clip may come with its times in the recording that it was cut from.
_SAMPLE = 20
_SHARD = re.compile(r"(?:(.+?)-)?\d{4,}(?:-of-\d+.*)?\.parquet")


def table_groups(folder: CorpusFolder) -> list[list[Path]]:
    """Return the tables nearest to the top, for each kind of file that is there."""
    groups = []
    for suffixes in _KINDS:
        # Excel keeps ~$a.xlsx beside a.xlsx while that is open.
        found = [p for p in folder.files if p.suffix.lower() in suffixes and not p.name.startswith("~$")]
        depth = min((len(path.parts) for path in found), default=0)
        groups.append([path for path in found if len(path.parts) == depth])
    return list(filter(None, groups))


def belong_together(folder: CorpusFolder, paths: Sequence[Path]) -> bool:
    """Return whether the tables are parts of one corpus: its sets, its shards, or its folders' metadata."""
    if all(path.suffix == ".parquet" and _SHARD.fullmatch(path.name) for path in paths):
        # Shards in ru/ and pl/ are different corpora.
        return len({p.parent.parent if p.parent.name.lower() in SETS else p.parent for p in paths}) == 1
    return len(paths) == 1 or all(folder.subset_of(path) or path.stem == "metadata" for path in paths)


def read(folder: CorpusFolder, settings: Settings) -> SpeechCorpus:
    named = settings.get("file")
    paths = folder.all_named(named) if named else next(iter(table_groups(folder)), [])
    if not paths or not belong_together(folder, paths):
        raise UserError(
            f"{folder.top} holds {len(paths)} tables. "
            "Name one in the corpus's `file`, or name their folder in `folder`."
        )
    corpus, subsets = SpeechCorpus(), _subsets(folder, paths)
    notes = dict[str, str]()
    for path, subset in zip(paths, subsets, strict=True):
        tables = read_tables(path, folder.encodings, *headings.column_names(settings, "audio", "text"))
        inner = settings.get("audio_folder")
        bases = [folder.named(inner, folder.top)] if inner else [path.parent, folder.top]
        for table in tables:
            is_fleurs = {"raw_transcription", "num_samples"} <= set(table.unused)
            cleaned = headings.without_namesakes(table)
            cleaned = (
                headings.without_roles(cleaned, "id") if is_fleurs else cleaned
            )  # FLEURS's id is the sentence's.
            columns = headings.describe_columns(cleaned)
            notes.setdefault(columns + table.sheet, f"{_name(path, cleaned)}: {columns}")
            sheet_set = SETS.get(table.sheet.strip().lower()) if len(tables) > 1 else None
            try:
                is_timed = not headings.ignores_times(settings) and headings.has_times(cleaned)
            except UserError as error:
                raise UserError(f"{path}: {error}") from error
            add_rows(corpus, folder, path, cleaned, bases, sheet_set or subset, len(paths) > 1, is_timed)
    corpus.notes += notes.values()
    set_labels_apart(corpus)
    return corpus


def _subsets(folder: CorpusFolder, paths: Sequence[Path]) -> list[str | None]:
    """Return each table's set.

    A Parquet shard's name gives any set: other in other-00000-of-00002.parquet.
    """
    shards = (_SHARD.fullmatch(path.name) for path in paths)
    found = [
        folder.subset_of(path) or (shard and shard[1]) for path, shard in zip(paths, shards, strict=True)
    ]
    return found if len(set(found)) > 1 else [None] * len(paths)


def _name(path: Path, table: Table) -> str:
    return f"{path.name}, sheet {table.sheet}" if table.sheet else path.name


def add_rows(
    corpus: SpeechCorpus,
    folder: CorpusFolder,
    path: Path,
    table: Table,
    bases: Sequence[Path],
    subset: str | None,
    has_siblings: bool = False,
    is_timed: bool = False,
) -> None:
    """Add the table's rows to the corpus. Their recordings' paths are relative to one of `bases`."""
    # An utterance without a speaker or a set, among others that have one, could end up in the wrong set.
    expected = [role for role in ("speaker", "set") if any(row.cells.get(role) for row in table.rows)]
    given = [row.cells["id"] if "id" in table.headings else "" for row in table.rows]
    if is_timed and len(set(given)) < len(given):  # Segments may be numbered anew in each recording.
        given = [""] * len(given)
    stems = _stems(path, table, has_siblings and not subset)
    unit = _unit(folder, table, bases) if is_timed and headings.has_unknown_unit(table) else 1
    if unit != 1:
        corpus.notes.append(
            f"{_name(path, table)}: by the recordings' lengths, a second is {1 / unit:,.0f} units"
        )
    channel_labels = {row.cells["channel"].upper() for row in table.rows if "channel" in table.headings} - {
        ""
    }
    numbers = cache(lambda recording: channels(recording, channel_labels) if channel_labels else {})
    for (line, cells, fault), own_id, stem in zip(table.rows, given, stems, strict=True):
        key, origin, speaker = own_id or stem, folder.origin(path, line), cells.get("speaker") or None
        try:
            if fault:
                raise UserError(fault)
            if empty := [role for role in expected if not cells[role]]:
                raise UserError(f"its {empty[0]} is empty")
            has_span = is_timed and any(cells.get(role) for role in ("start", "end"))
            span = headings.row_span(cells, table.headings, unit) if has_span else None
        except UserError as error:
            corpus.leave_out(origin, str(error), key)
            continue
        channel_label = cells["channel"].upper() if channel_labels else ""
        if span and not own_id:
            key = segment_id(f"{stem}_{channel_label}" if len(channel_labels) > 1 else stem, span[0])
        utterance = Utterance(key, cells["text"], origin, speaker, set_name(cells.get("set", "")) or subset)
        if cells["audio"].startswith(EMBEDDED):
            embedded = Recording(path, cell=(table.headings["audio"], line - 1))
            utterance = replace(utterance, audio=embedded, recording=stem)
        else:
            utterance = folder.with_audio(utterance, cells["audio"], *bases)
        if span and utterance.audio:
            channel = numbers(utterance.audio.path).get(channel_label)
            segment = utterance.audio._replace(span=span, channel=channel, leeway=_CUT_ALREADY)
            utterance = replace(utterance, audio=segment)
        corpus.utterances.append(utterance)
        if speaker:
            corpus.speakers.setdefault(speaker, {k: cells[k] for k in ("sex", "age") if cells.get(k)})


def _unit(folder: CorpusFolder, table: Table, bases: Sequence[Path]) -> float:
    """Return the unit of whole-numbered times, in seconds: the one that fits most of the first recordings."""
    lasts, votes = dict[str, float](), Counter[float]()
    for row in table.rows:
        with suppress(UserError):
            name = row.cells["audio"]
            lasts[name] = max(lasts.get(name, 0), headings.row_span(row.cells, table.headings)[1])
    for name, last in islice(lasts.items(), _SAMPLE):
        try:
            votes[whole_number_unit(last, folder.find(name, *bases))] += 1
        except UserError:
            votes[1] += 1
    return max(votes, key=votes.__getitem__, default=1)


def _stems(path: Path, table: Table, with_folder: bool) -> list[str]:
    """Return a name for each row's recording.

    With `with_folder`, the names of a metadata table start with its folder's, to differ from other tables'.
    """
    names = [row.cells["audio"] for row in table.rows]
    if any(name.startswith(EMBEDDED) for name in names):
        names = [name.removeprefix(EMBEDDED) for name in names]
        if not all(names) or len(set(names)) < len(names):
            return [f"{path.stem}_{row.line:06}" for row in table.rows]
    prefix = f"{path.parent.name}_" if with_folder and path.stem == "metadata" else ""
    return [prefix + stem for stem in ids_of(names)]

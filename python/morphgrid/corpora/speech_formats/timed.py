"""Recordings with transcripts that give times: TextGrid, ELAN, subtitles, label files or tables."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from morphgrid.corpora.records import Recording, Settings, SpeechCorpus, Utterance
from morphgrid.corpora.speech_formats import headings, places, recognition
from morphgrid.corpora.speech_formats.annotations import elan_tiers, textgrid_tiers
from morphgrid.corpora.speech_formats.columns import NoColumnsError, Table, read_tables
from morphgrid.corpora.speech_formats.intervals import Interval, utterances
from morphgrid.corpora.speech_formats.pairing import Pair, pairs
from morphgrid.corpora.speech_formats.places import CorpusFolder
from morphgrid.corpora.speech_formats.sound_files import header
from morphgrid.corpora.speech_formats.speakers import set_labels_apart
from morphgrid.corpora.speech_formats.subtitles import subtitle_tiers
from morphgrid.corpora.speech_formats.tiers import EMPTY, Tier, speech_tiers
from morphgrid.corpora.speech_formats.times import checked_span, label_unit, parse_time, whole_number_unit
from morphgrid.errors import UserError
from morphgrid.files import read_lines, reading

ALWAYS_TIMED = ("textgrid", "eaf", "srt", "vtt", "ass", "ssa")
_TABLES = ("tsv", "csv", "xlsx")
_PERHAPS_TIMED = ("txt", "wrd", "lab")
EXTENSIONS = (*ALWAYS_TIMED, *_TABLES, *_PERHAPS_TIMED)
"""If a recording has several transcripts, the first in this order is read."""
_SAMPLE = 20


def is_timed(folder: CorpusFolder, extensions: Sequence[str]) -> bool:
    """Return whether most transcripts with these extensions give times, by a sample of them."""
    if not any(_extension(path) in map(str.lower, extensions) for path in folder.files):
        return False
    paths = [texts[0] for audio, texts in pairs(folder, extensions) if audio and texts]
    sample = paths[:: max(1, len(paths) // _SAMPLE)]
    return 2 * sum(_has_times(path, folder.encodings) for path in sample) > len(sample)


def _has_times(path: Path, encodings: Sequence[str]) -> bool:
    try:
        if _extension(path) in ALWAYS_TIMED:
            return True
        if _extension(path) in _TABLES:
            return headings.has_times(read_tables(path, encodings, *headings.column_names({}, "text"))[0])
        opening = "\n".join(islice(read_lines(path, encodings), 50))
    except UserError:
        return False
    return bool(recognition.timed_kind(opening) or recognition.label_lines(opening))


def read(folder: CorpusFolder, settings: Settings) -> SpeechCorpus:
    extensions = [settings["extension"]] if settings.get("extension") else EXTENSIONS
    paired, reader = pairs(folder, extensions), _Reader(folder, settings)
    paths = [(audio or texts[0].with_suffix("")).relative_to(folder.top) for audio, texts in paired]
    keys, corpus, found = places.ids_of([path.as_posix() for path in paths]), SpeechCorpus(), []
    for key, path, pair in zip(keys, paths, paired, strict=True):
        origin = folder.origin(pair.texts[0] if pair.texts else folder.top / path)
        found.append(reader.utterances(Utterance(key, "", origin, None, places.set_folder(path)), pair))
    # One name in every file, such as Praat's "Mary", is that of a tier and not of a person.
    in_folders, names = (
        places.speaker_folders(paths),
        {u.speaker for segments in found for u in segments} - {None},
    )
    has_one_name, unnamed = len(names) == 1 and any(in_folders) and not names & reader.participants, 0
    found = _with_sizes(found, paired, folder.encodings)
    for segments, in_folder, key in zip(found, in_folders, keys, strict=True):
        fallback = in_folder or (key if len(segments) > 1 else None)
        unnamed += bool(fallback and not in_folder and not all(u.speaker for u in segments))
        corpus.utterances += (
            replace(u, speaker=(None if has_one_name else u.speaker) or fallback) for u in segments
        )
    corpus.notes += reader.notes()
    set_labels_apart(corpus)
    if lost := sum(all(u.fault for u in segments) for segments in found):
        corpus.notes.append(f"{lost:,} of {len(found):,} recordings are left out whole")
    if unnamed:
        corpus.notes.append(
            f"{unnamed:,} recordings name no speaker, so each counts as one. A person heard in several "
            "may be in both train and test"
        )
    return corpus


def _with_sizes(
    found: Sequence[list[Utterance]], paired: Sequence[Pair], encodings: Sequence[str]
) -> list[list[Utterance]]:
    """Mark each recording that gave only a fault with the number of utterances that are lost with it.

    The number is estimated from its length and the other recordings. An untranscribed one counts as one.
    """
    spans = [[u.audio.span[1] or 0 for u in segments if u.audio and u.audio.span] for segments in found]
    counts, seconds = [len(ends) for ends in spans if ends], sum(max(ends, default=0) for ends in spans)

    def size(utterance: Utterance, pair: Pair) -> int:
        if not pair.texts or utterance.fault == EMPTY or not _has_times(pair.texts[0], encodings):
            return 1
        sound = pair.audio and header(pair.audio)
        return max(1, round(sum(counts) * (sound.seconds / seconds if sound else 1 / len(counts))))

    return [
        [replace(segments[0], stands_for=size(segments[0], pair))]
        if counts and len(segments) == 1 and segments[0].fault
        else segments
        for segments, pair in zip(found, paired, strict=True)
    ]


class _Reader:
    """Reads a corpus's transcripts, and counts the tiers that it used and skipped."""

    def __init__(self, folder: CorpusFolder, settings: Settings) -> None:
        self._folder, self._settings = folder, settings
        self._read, self._passed_over = Counter[str](), Counter[str]()
        self._columns: dict[str, None] = {}
        self.participants: set[str | None] = set()
        """The speakers that the transcripts give separately from their tiers' names."""

    def notes(self) -> Iterator[str]:
        yield from islice(self._columns, 5)
        for title, names in ("tiers read as speech", self._read), ("tiers passed over", self._passed_over):
            if listed := [name for name, _ in names.most_common() if name]:
                more = f" and {len(listed) - _SAMPLE:,} more" if len(listed) > _SAMPLE else ""
                yield f"{title}: {', '.join(listed[:_SAMPLE])}{more}"

    def utterances(self, whole: Utterance, pair: Pair) -> list[Utterance]:
        """Return the utterances of one recording. If it cannot be read, return `whole` with the fault."""
        audio, texts = pair
        try:
            if not texts:
                raise UserError("it has no transcript beside it")
            if len(texts) > 1:
                raise UserError(
                    f"both {self._folder.origin(texts[0])} and {self._folder.origin(texts[1])} may be its "
                    "transcript: say how the right one's name ends in the corpus's `extension`"
                )
            if not audio:
                raise UserError("its recording is missing")
            tiers = self._tiers(texts[0], audio)
            if isinstance(tiers, str):
                return [replace(whole, text=tiers, audio=Recording(audio))]
            wanted = self._settings.get("tiers", ()) if any(tier.name for tier in tiers) else ()
            chosen = speech_tiers(tiers, wanted)
        except UserError as error:
            return [replace(whole, fault=str(error).removeprefix(f"{self._folder.root}/"))]
        names = {tier.name: None for tier in chosen}
        self._read.update(list(names))
        self.participants.update(tier.speaker for tier in tiers)
        self._passed_over.update(tier.name for tier in tiers if tier.intervals and tier.name not in names)
        segments = [(interval, tier.speaker) for tier in chosen for interval in utterances(tier.intervals)]
        starts, found = Counter[str](), []
        for (start, end, words), speaker in sorted(segments, key=lambda item: item[0]):
            key = places.segment_id(whole.id, start) if len(segments) > 1 else whole.id
            starts[key] += 1  # Two speakers may start at once.
            key += f"_{starts[key]}" if starts[key] > 1 else ""
            utterance = replace(whole, id=key, text=words, speaker=speaker)
            try:
                found.append(replace(utterance, audio=Recording(audio, span=checked_span(start, end))))
            except UserError as error:
                found.append(replace(utterance, fault=str(error)))
        return found

    def _tiers(self, path: Path, audio: Path) -> list[Tier] | str:
        """Return the transcript's tiers, or its text if it has no times."""
        if _extension(path) == "eaf":
            return elan_tiers(path, audio.name)[0]
        if _extension(path) in _TABLES:
            return self._table_tiers(path, audio)
        with reading(path) as file:
            if file.read(12) == b"ooBinaryFile":
                raise UserError("its TextGrid is in Praat's binary form: save it as a text file")
        content = self._folder.text(path)
        if not content.strip():
            raise UserError(EMPTY)
        match recognition.timed_kind(content):
            case recognition.TEXTGRID:
                return textgrid_tiers(content, sound.seconds if (sound := header(audio)) else None)
            case recognition.ELAN:
                return elan_tiers(path, audio.name)[0]
            case recognition.VTT | recognition.SUBTITLES:
                return subtitle_tiers(content)
        if labels := recognition.label_lines(content):
            return [_label_tier(labels, path, audio)]
        if _extension(path) in ALWAYS_TIMED:
            likely = f": it looks like {kind}" if (kind := recognition.foreign_kind(content)) else ""
            raise UserError(f"its transcript is not a {path.suffix} file{likely}")
        return recognition.prose(content)

    def _table_tiers(self, path: Path, audio: Path) -> list[Tier]:
        names, required = headings.column_names(self._settings, "text", "start")
        try:
            table = read_tables(path, self._folder.encodings, names, required)[0]
        except NoColumnsError:
            if path.suffix.lower() == ".tsv" and (labels := recognition.label_lines(self._folder.text(path))):
                return [_label_tier(labels, path, audio)]
            raise
        headings.has_times(table)
        self._columns[headings.describe_columns(headings.without_roles(table, "channel"))] = None
        tiers = _by_speaker(table, 1)
        if tiers and headings.has_unknown_unit(table):
            is_whispers = list(table.headings.values()) == ["text", "start", "end"] and path.suffix == ".tsv"
            last = max(interval.end for tier in tiers for interval in tier.intervals)
            return _by_speaker(table, whole_number_unit(last, audio, 1e-3 if is_whispers else None))
        return tiers


def _by_speaker(table: Table, unit: float) -> list[Tier]:
    segments = defaultdict[str, list[Interval]](list)
    for line, cells, fault in table.rows:
        try:
            if fault:
                raise UserError(fault)
            if cells["text"]:
                span = headings.row_span(cells, table.headings, unit)
                segments[cells.get("speaker", "")].append(Interval(*span, cells["text"]))
        except UserError as error:
            raise UserError(f"in line {line}, {error}") from error
    return [Tier("", intervals, speaker or None) for speaker, intervals in segments.items()]


def _label_tier(labels: Sequence[re.Match[str]], path: Path, audio: Path) -> Tier:
    """Return a tier from TIMIT's, HTK's or Audacity's labels. HTK may write a score after each."""
    unit = 1.0
    if all(match[1].isdigit() and match[2].isdigit() for match in labels):
        unit = whole_number_unit(max(int(match[2]) for match in labels), audio, label_unit(path))
    if any("\t" in match[3].strip() for match in labels):
        raise UserError("its list of times has further columns: save it as .tsv with a row of headings")
    texts = [match[3] for match in labels]
    if all(scored := [re.fullmatch(r"(\S+)\s+-?\d+\.\d+(?:\s+(\S+).*)?", text.strip()) for text in texts]):
        if any(match and match[2] for match in scored):
            raise UserError("its transcript holds phones, not words")
        texts = [match[1] for match in scored if match]
    spans = ((parse_time(match[1]) * unit, parse_time(match[2]) * unit) for match in labels)
    return Tier("", [Interval(*span, text) for span, text in zip(spans, texts, strict=True)])


def _extension(path: Path) -> str:
    return path.suffix[1:].lower()

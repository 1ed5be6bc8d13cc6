"""Any CSV or TSV file with a row for each recording and named columns."""

from collections.abc import Sequence
from pathlib import Path

from morphgrid.corpora.records import LeftOut, Settings, SpeechCorpus, Utterance
from morphgrid.corpora.speech_formats.columns import Row, read_rows
from morphgrid.corpora.speech_formats.places import CorpusFolder, ids_of, set_name
from morphgrid.errors import UserError

_COLUMNS = {
    "audio": "audio audio_filepath audio_path audio_file wav_filename wav path file file_name"
    " file_path file_id",
    "text": "text sentence transcript transcription normalized_text raw_text",
    "speaker": "speaker speaker_id spk spk_id client_id",
    "id": "id utterance_id utt_id",
    "set": "set split subset",
    "sex": "sex gender",
    "age": "age",
}
COLUMNS = {role: usual.split() for role, usual in _COLUMNS.items()}


def tables(folder: CorpusFolder) -> list[Path]:
    """Those nearest to the top."""
    found = folder.matching("*.[ct]sv")
    depth = min((len(path.parts) for path in found), default=0)
    return [path for path in found if len(path.parts) == depth]


def read(folder: CorpusFolder, encodings: Sequence[str], settings: Settings) -> SpeechCorpus:
    named = settings.get("file")
    paths = [folder.named(named, folder.top)] if named else tables(folder)
    if not paths or (len(paths) > 1 and not all(map(folder.subset_of, paths))):
        raise UserError(f"{folder.top} holds {len(paths)} CSV or TSV files. Name one in the corpus's `file`.")
    given = {role: [name] for role, name in settings.get("columns", {}).items() if name}
    corpus = SpeechCorpus()
    for path in paths:
        headings, rows = read_rows(path, encodings, COLUMNS | given, [*{"audio": 0, "text": 0, **given}])
        corpus.notes.append(f"{path.name}: " + ", ".join(f"{role} is '{h}'" for role, h in headings.items()))
        inner = settings.get("audio_folder")
        bases = [folder.named(inner, folder.top)] if inner else [path.parent, folder.top]
        add_rows(corpus, folder, path, rows, bases, folder.subset_of(path) if len(paths) > 1 else None)
    return corpus


def add_rows(
    corpus: SpeechCorpus,
    folder: CorpusFolder,
    path: Path,
    rows: Sequence[Row],
    bases: Sequence[Path],
    subset: str | None,
) -> None:
    # An utterance without a speaker or a set, among others that have one, could be put on the wrong side.
    expected = [role for role in ("speaker", "set") if any(row.cells.get(role) for row in rows)]
    for (line, cells, misfit), stem in zip(rows, ids_of([row.cells["audio"] for row in rows]), strict=True):
        key, origin = cells.get("id") or stem, folder.origin(path, line)
        fault = misfit or next((f"its {role} is empty" for role in expected if not cells[role]), None)
        if fault:
            corpus.left_out.append(LeftOut(key, origin, fault))
            continue
        speaker = cells.get("speaker") or None
        utterance = Utterance(key, cells["text"], origin, speaker, set_name(cells.get("set", "")) or subset)
        corpus.utterances.append(folder.with_audio(utterance, cells["audio"], *bases))
        if speaker:
            corpus.speakers.setdefault(speaker, {k: cells[k] for k in ("sex", "age") if cells.get(k)})

"""Any CSV or TSV file with a row for each recording and named columns."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from morphgrid.corpora.columns import read_rows
from morphgrid.corpora.records import LeftOut, SpeechCorpus, Utterance
from morphgrid.errors import UserError

COLUMNS = {
    "audio": "audio audio_filepath audio_path audio_file wav wav_filename path file file_name file_id",
    "text": "text sentence transcript transcription normalized_text raw_text",
    "speaker": "speaker speaker_id spk spk_id client_id",
    "id": "id utterance_id utt_id",
    "set": "set split subset",
}


def read(root: Path, encodings: Sequence[str], settings: Mapping[str, Any]) -> SpeechCorpus:
    tables = [root / settings["file"]] if settings.get("file") else sorted(root.glob("*.[ct]sv"))
    if len(tables) != 1:
        raise UserError(
            f"{root} holds {len(tables)} CSV or TSV files. Name the table in the corpus's `file`."
        )
    given = {role: [name] for role, name in settings.get("columns", {}).items() if name}
    names = {role: usual.split() for role, usual in COLUMNS.items()} | given
    _, rows = read_rows(tables[0], encodings, names, list(dict.fromkeys(["audio", "text", *given])))
    folder = root / (settings.get("audio_folder") or ".")
    if rows and not settings.get("audio_folder"):
        found = Counter(path.parent for path in sorted(root.rglob(rows[0].cells["audio"])))
        folder = next(iter(found), folder)
    corpus = SpeechCorpus()
    for line, cells, fault in rows:
        key, origin = cells.get("id") or PurePosixPath(cells["audio"]).stem, f"{tables[0].name}:{line}"
        if fault:
            corpus.left_out.append(LeftOut(key, origin, fault))
        else:
            speaker, subset = cells.get("speaker") or None, cells.get("set", "").lower() or None
            corpus.utterances.append(
                Utterance(key, cells["text"], origin, speaker, subset, folder / cells["audio"])
            )
    return corpus

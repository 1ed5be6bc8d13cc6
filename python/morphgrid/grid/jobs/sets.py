"""What stage 10 needs to know of a set. `data` has each fold's data folder, or that of the fold ""."""

from collections.abc import Mapping
from pathlib import Path

from morphgrid.files import own_lines, read_table


def pooled_name(fold: str, name: str) -> str:
    return f"{fold}/{name}" if fold else name


def pooled_field(data: Mapping[str, Path], subset: str, file: str) -> dict[str, str]:
    """A Kaldi table of one field, over the folds. Empty if the set has no such file."""
    paths = {fold: folder / subset / file for fold, folder in data.items()}
    return {
        pooled_name(fold, name): " ".join(fields)
        for fold, path in paths.items()
        if path.exists()
        for name, fields in read_table(path).items()
    }


def listed(path: Path) -> list[dict[str, str]]:
    """One of the lists that stage 1 leaves, such as left_out.tsv, which are not quoted."""
    header, *rows = [line.split("\t") for line in own_lines(path)] if path.exists() else [[]]
    return [dict(zip(header, row, strict=False)) for row in rows]


def speakers_of(data: Mapping[str, Path], subset: str) -> dict[str, str] | None:
    """None unless the corpus names them. For Kaldi, an utterance without a speaker was made its own."""
    speakers, unnamed = pooled_field(data, subset, "utt2spk"), set()
    for fold, folder in data.items():
        rows = listed(folder / "renamed.tsv")
        unnamed |= {pooled_name(fold, row["utterance"]) for row in rows if not row["given_speaker"]}
    unnamed |= {name for name, speaker in speakers.items() if name.rpartition("/")[2] == speaker}
    return None if unnamed >= speakers.keys() else speakers

"""Kaldi data directories with features: one directory, or train/, dev/ and test/ side by side."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from morphgrid.corpora.records import LeftOut, SpeechCorpus, Utterance
from morphgrid.errors import UserError
from morphgrid.files import read_lines

_FEATURES = re.compile(r"(.+):(\d+)")


def read(root: Path, encodings: Sequence[str], settings: Mapping[str, Any]) -> SpeechCorpus:
    folders = {None: root} if (root / "text").is_file() else {n: root / n for n in ("train", "dev", "test")}
    corpus = SpeechCorpus()
    for subset, folder in folders.items():
        speakers, features = (
            {key: rest for _, key, rest in _rows(folder / name, encodings)}
            for name in ("utt2spk", "feats.scp")
        )
        for number, key, text in _rows(folder / "text", encodings):
            origin = f"{(folder / 'text').relative_to(root)}:{number}"
            if entry := _FEATURES.fullmatch(features.get(key, "")):
                where = root / entry[1], int(entry[2])
                corpus.utterances.append(
                    Utterance(key, text, origin, speakers.get(key), subset, features=where)
                )
            else:
                corpus.left_out.append(LeftOut(key, origin, "feats.scp gives it no archive:offset"))
    return corpus


def _rows(path: Path, encodings: Sequence[str]) -> Iterator[tuple[int, str, str]]:
    if not path.is_file():
        raise UserError(f"{path} is missing.")
    for number, line in enumerate(read_lines(path, encodings), 1):
        if fields := line.split(maxsplit=1):
            yield number, fields[0], "".join(fields[1:]).strip()

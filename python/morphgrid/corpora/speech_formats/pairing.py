"""Pairing timed transcripts with their recordings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from morphgrid.corpora.speech_formats.annotations import elan_tiers
from morphgrid.corpora.speech_formats.places import ABOUT_THE_CORPUS, CorpusFolder, pairing_key, stem
from morphgrid.errors import UserError
from morphgrid.grouping import grouped

_LANGUAGE_TAG = re.compile(r"\.[a-z]{2,3}(-\w+)?$")


class Pair(NamedTuple):
    audio: Path | None
    texts: list[Path]
    """Its transcript, or several if it is not known which is meant, as with talk.ru.vtt and talk.en.vtt."""


def pairs(folder: CorpusFolder, extensions: Sequence[str]) -> list[Pair]:
    """Pair each recording with its transcript, and list the transcripts that have no recording too.

    If a recording has several transcripts, the one whose extension comes first in `extensions` is taken.
    """
    # If a recording exists as both a.wav and a.mp4, use the lossless file.
    ordered = sorted(folder.recordings, key=lambda path: path.suffix.lower() in (".wav", ".flac"))
    recordings = {pairing_key(path): path for path in ordered}
    with_audio = {path.parent for path in ordered}
    by_stem = grouped(recordings, stem)
    texts, unpaired = dict[str, list[Path]](), dict[str, Path]()
    for extension in extensions:
        beside, found, without_audio = dict[str, list[Path]](), defaultdict[str, list[Path]](list), []
        for path in folder.files:
            if not path.name.lower().endswith(f".{extension.lower().lstrip('.')}"):
                continue
            if (key := pairing_key(path)) in recordings:
                beside[key] = [path]
            elif owner := next(_owners(path, recordings, by_stem, path.parent in with_audio), None):
                found[owner].append(path)
            elif not ABOUT_THE_CORPUS.match(path.name):
                without_audio.append((key, path))
        # If this extension gives no recording its transcript, its other files are not transcripts either.
        if (found | beside).keys() - texts.keys():
            unpaired = dict(without_audio) | unpaired
        texts = found | beside | texts
    return [
        *(Pair(recordings[key], texts.get(key, [])) for key in sorted(recordings)),
        *(Pair(None, [path]) for path in unpaired.values()),
    ]


def _owners(
    path: Path, recordings: Mapping[str, Path], by_stem: Mapping[str, list[str]], is_among_audio: bool
) -> Iterator[str]:
    """Yield the recordings to which a transcript may belong, when none of the same name lies beside it."""
    folder = pairing_key(path).rpartition("/")[0]
    for name in _names(path):
        if f"{folder}/{name}" in recordings:
            yield f"{folder}/{name}"
        elif not is_among_audio:
            # Of audio/anna/1.wav and audio/boris/1.wav, text/anna/1.srt belongs to the first.
            found = by_stem.get(name, [])
            if len(found) > 1:
                found = [key for key in found if Path(key).parent.name == path.parent.name]
            yield from found if len(found) == 1 else ()


def _names(path: Path) -> Iterator[str]:
    """Yield the names that a transcript's recording may have.

    They are its own name, that name without a language code, and those of an ELAN file's linked recordings.
    """
    yield (name := stem(pairing_key(path)))
    yield _LANGUAGE_TAG.sub("", name)
    if path.suffix.lower() == ".eaf":
        with suppress(UserError):
            yield from map(stem, elan_tiers(path)[1])

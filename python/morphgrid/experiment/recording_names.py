"""Naming the recordings given to `transcribe`, so that its output can be scored against their references."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from unicodedata import normalize

from morphgrid.corpora.speech.origins import Origin, read_origins, recording_names
from morphgrid.corpora.speech.prepared import listed
from morphgrid.corpora.speech_formats.places import AUDIO
from morphgrid.errors import UserError
from morphgrid.experiment.finished import Finished
from morphgrid.pipeline import folders

Parts = tuple[str, ...]


def name_recordings(finished: Finished, paths: Sequence[Path], space: str) -> list[str]:
    """Return a distinct name for each file, with `space` for any white space in it.

    A file of the experiment's corpus gets the experiment's name for it. Any other gets its stem, or its
    path if two files would get the same name.
    """
    known = _CorpusFiles(finished)
    corpus_names = [known.name(path) for path in paths]
    for candidates in (
        [name or path.stem for name, path in zip(corpus_names, paths, strict=True)],
        [name or str(path) for name, path in zip(corpus_names, paths, strict=True)],
        list(map(str, paths)),
    ):
        names = ["".join(space if char.isspace() else char for char in name) for name in candidates]
        if len(set(names)) == len(set(paths)):
            return names
    raise UserError(f"Two recordings would both be called {max(names, key=names.count)}. Rename one.")


class _CorpusFiles:
    def __init__(self, finished: Finished) -> None:
        self._roots = {}
        for name, given in finished.study.speech.corpora.items() if finished.study.speech else ():
            root = given.path or folders.root(folders.Download(finished.root / f"sources/{given.dataset}"))
            self._roots[name] = _parts(root.resolve())
        self._names = defaultdict[Parts, dict[str, str]](dict)
        """Each file's name in the experiment, by its path within its corpus and then by the corpus."""
        origins = read_origins(folder := finished.data())
        for corpus, file, name in _given_ids(folder) if origins is None else _files(origins):
            self._names[_parts(PurePosixPath(file))][corpus] = name
        self._by_stem = origins is None and all(len(parts) == 1 for parts in self._names)
        self._stems = {parts[-1] for parts in self._names if parts}

    def name(self, path: Path) -> str | None:
        """Return the name of a file that lies in a corpus, or in the same subfolder of a copy of one."""
        forms = [_parts(Path(os.path.abspath(path))), _parts(Path(os.path.realpath(path)))]  # noqa: PTH100
        for parts in forms:
            for corpus, top in self._roots.items():
                if parts[: len(top)] == top and parts[-1] in self._stems:
                    # A file that is in no set keeps its path, so it is not taken for another with its stem.
                    inner = parts[-1:] if self._by_stem else parts[len(top) :]
                    return self._names.get(inner, {}).get(corpus, "/".join(inner))
        endings = (self._names.get(parts[start:], {}) for parts in forms for start in range(len(parts) - 1))
        names = list(next(filter(None, endings), {}).values())
        return names[0] if len(names) == 1 else None


def _given_ids(folder: Path) -> Iterator[tuple[str, str, str]]:
    """Yield the same as `_files` for a folder of an earlier release.

    Those recorded only the ids that a corpus gave: its files' stems, or their paths where stems clash.
    """
    return ((row["corpus"], row["given_id"], row["utterance"]) for row in listed(folder / "renamed.tsv"))


def _files(origins: Mapping[str, Origin]) -> Iterator[tuple[str, str, str]]:
    """Yield each file's corpus, path and name: its utterance's id, or that of the long recording."""
    recordings, utterances = recording_names(origins), defaultdict[tuple[str, str], list[str]](list)
    for name, origin in origins.items():
        if origin.file:
            utterances[origin.corpus, origin.file].append(name)
    for (corpus, file), (first, *others) in utterances.items():
        if not others and origins[first].start is None:
            yield corpus, file, first
        elif first in recordings:
            yield corpus, file, recordings[first]


def _parts(path: PurePosixPath | Path) -> Parts:
    """Return a path's parts without the audio extension, so that a converted copy of a file matches too."""
    return PurePosixPath(AUDIO.sub("", normalize("NFC", path.as_posix()))).parts

"""Finding a speech corpus's files. They must lie inside its folder, so that a run notices their changes."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path, PurePosixPath
from unicodedata import normalize

from morphgrid.corpora.records import Recording, Utterance
from morphgrid.errors import UserError
from morphgrid.files import read_lines
from morphgrid.folders import by_real_place, visible_files
from morphgrid.grouping import grouped
from morphgrid.languages.word_lists import by_word

AUDIO = re.compile(
    r"\.(wav|flac|ogg|oga|opus|mp3|m4a|mp4|aac|wma|webm|amr|aiff?|au|caf|sph|shn|gsm|g722|adc|adc\.shn)$",
    re.IGNORECASE,
)
_CODECS = {".g722": 1, ".gsm": 2}
SETS = by_word(
    ("train", "train training"),
    ("dev", "dev devel development val valid validation"),
    ("test", "test testing eval evaluation"),
)
_NOT_SPEAKERS = {"audio", "clips", "data", "recordings", "wav", "wavs", *SETS}
ABOUT_THE_CORPUS = re.compile(r"readme|licen[cs]e|copying|copyright|change(s|log)", re.IGNORECASE)


class CorpusFolder:
    """The folder of a speech corpus, whose text files are in UTF-8, UTF-16 or one of `encodings`."""

    def __init__(self, root: Path, inner: str | None = None, encodings: Sequence[str] = ()) -> None:
        self.root, self.encodings = root.resolve(), encodings
        if not self.root.is_dir():
            raise UserError(
                f"{root} is not a folder. Give the folder that holds the text and the recordings."
            )
        self.top = self.named(inner, self.root) if inner else self.root
        """Where the layout is looked for. Recordings may be anywhere below `root`."""

    @cached_property
    def _everything(self) -> list[Path]:
        """All files below `root`, except .gsm and .g722 copies of recordings that exist in better quality."""
        paths = visible_files(self.root)
        if any(path.suffix in _CODECS for path in paths):
            ranks = {path: _CODECS.get(path.suffix, 0) for path in paths if AUDIO.search(path.name)}
            worst_first = sorted(ranks, key=ranks.__getitem__, reverse=True)
            best = {pairing_key(path): ranks[path] for path in worst_first}
            return [path for path in paths if path not in ranks or ranks[path] == best[pairing_key(path)]]
        return paths

    @cached_property
    def files(self) -> list[Path]:
        return self._deduplicated(self._everything)

    @cached_property
    def recordings(self) -> list[Path]:
        return [path for path in self.files if AUDIO.search(path.name)]

    def matching(self, pattern: str) -> list[Path]:
        """Return the files whose paths end as the lower-case `pattern` does."""
        return self._deduplicated(p for p in self._everything if PurePosixPath(str(p).lower()).match(pattern))

    def _deduplicated(self, paths: Iterable[Path]) -> list[Path]:
        """Return the paths below `top`, with only one name for a file that links give several.

        A name that shows the file's set is preferred, such as that through a link test -> eval92.
        """
        below = [path for path in paths if path.is_relative_to(self.top)]
        kept = by_real_place(below)
        if len(kept) < len(below):
            kept |= by_real_place(path for path in below if self.subset_of(path.parent))
        return sorted(kept.values())

    def origin(self, path: Path, line: int | None = None) -> str:
        """Name a file, and perhaps a line of it, for messages: train/text:12."""
        return path.relative_to(self.root).as_posix() + (f":{line}" if line else "")

    def lines(self, path: Path) -> Iterator[tuple[str, str]]:
        """Yield the origin and the text of each line of a file that is not blank."""
        numbered = enumerate(read_lines(path, self.encodings), 1)
        return ((self.origin(path, number), line) for number, line in numbered if line.strip())

    def text(self, path: Path) -> str:
        """Return the whole text of a file."""
        return "\n".join(read_lines(path, self.encodings))

    def named(self, name: str, base: Path) -> Path:
        """Return the file or folder below `base` that a setting names, or raise a `UserError`."""
        path = self._inside(base / name)
        if path is None or not path.exists():
            raise UserError(f"{base} has no {name}. Check the corpus's settings.")
        return path

    def all_named(self, pattern: str) -> list[Path]:
        """Return the file that a setting names, or those that fit it if it has a `*`."""
        depth = len(self.top.parts) + len(Path(pattern).parts)
        candidates = self.files if "*" in pattern else []
        found = [path for path in candidates if len(path.parts) == depth and path.match(pattern)]
        return found or [self.named(pattern, self.top)]

    def subset_of(self, path: Path) -> str | None:
        """Return the set that a word of the path names: dev for dev-clean/a.json or dev_manifest.json."""
        words = re.split(r"[\W_]+", path.relative_to(self.top).as_posix().lower())
        return next((SETS[word] for word in words if word in SETS), None)

    def with_audio(self, utterance: Utterance, name: str, *bases: Path) -> Utterance:
        """Return the utterance with the recording called `name`, or with a fault if `find` fails."""
        try:
            return replace(utterance, audio=Recording(self.find(name, *bases)))
        except UserError as error:
            return replace(utterance, fault=utterance.fault or str(error))

    def find(self, name: str, *bases: Path) -> Path:
        """Return the file that the corpus calls `name`, relative to one of `bases`.

        If there is none, look for a single file whose path ends the same way, ignoring case and the audio
        extension, since corpora get moved and their audio gets converted. Raise UserError if that fails too.
        """
        written = PurePosixPath(re.sub(r"^[A-Za-z]:(?=/)", "", name.replace("\\", "/")))
        if not written.name or "\0" in name:
            raise UserError("it names no recording")
        for base in bases:
            if (path := self._inside(base / written)) and os.path.isfile(path):  # noqa: PTH113 (never raises)
                return path
        if any(os.path.isfile(base / written) and not self._inside(base / written) for base in bases):  # noqa: PTH113
            raise UserError(
                f"{name} is outside the corpus folder: put a link to its folder there, or set `path` to a "
                "folder that holds both"
            )
        wanted = _folded(written.parts)
        # A path that lacks only its extension is exact too: `a` is a.wav, even beside x/a.wav.
        places = filter(None, (self._inside(base / written) for base in bases))
        found = next(filter(None, (self._by_path.get(tuple(_folded(p.parts))) for p in places)), [])[:]
        for path in () if found else self._by_stem.get(wanted[-1], ()):
            parts = _folded(path.relative_to(self.root).parts)
            below = path.is_relative_to(bases[0]) and parts[-len(wanted) :] == wanted
            moved = wanted[-len(parts) :] == parts and (len(parts) > 1 or written.is_absolute())
            if below or moved:
                found.append(path)
        found = [path for path in found if written.name in (path.name, stem(path.name))] or found
        if len(found) > 1:  # They may be links to the same file.
            found = list(by_real_place(found).values())
        if len(found) > 1:
            raise UserError(f"{name} could be {self.origin(found[0])} or {self.origin(found[1])}")
        if not found:
            raise UserError(f"its recording {written.name} is missing")
        return found[0]

    @cached_property
    def _by_stem(self) -> dict[str, list[Path]]:
        paths = (path for path in self._everything if AUDIO.search(path.name) or path.suffix == ".ark")
        return grouped(paths, lambda path: _folded([path.name])[0])

    @cached_property
    def _by_path(self) -> dict[tuple[str, ...], list[Path]]:
        return grouped(chain.from_iterable(self._by_stem.values()), lambda path: tuple(_folded(path.parts)))

    @cached_property
    def _links(self) -> list[tuple[Path, Path]]:
        links = (path for path in sorted(self.root.iterdir()) if path.is_symlink())
        return [(self.root, self.root), *((Path(os.path.realpath(link)), link) for link in links)]

    def _inside(self, path: Path) -> Path | None:
        """Return the path as one below `root`, perhaps through a link in `root`, or None if it is outside."""
        path = Path(os.path.normpath(path))
        if path.is_relative_to(self.root):
            return path
        real = Path(os.path.realpath(path))
        inside = (link / real.relative_to(to) for to, link in self._links if real.is_relative_to(to))
        return next(inside, None)


def stem(name: str) -> str:
    """Return a file's name without its folders and its audio extension."""
    return AUDIO.sub("", name.replace("\\", "/").rpartition("/")[2])


def ids_of(names: Sequence[str]) -> list[str]:
    """Return an id for each file: its stem, or its whole path if two files have one stem."""
    if len(set(map(stem, names))) == len(set(names)):
        return list(map(stem, names))
    return [AUDIO.sub("", name.replace("\\", "/")) for name in names]


def segment_id(key: str, start: float) -> str:
    """Return the id of the part of the recording `key` that starts at this second."""
    return f"{key}_{round(start * 1000):08}"


def pairing_key(path: Path) -> str:
    """Return the key that a.wav shares with a.txt and a.wav.txt beside it."""
    bare = path if AUDIO.search(path.name) else path.with_suffix("")
    return normalize("NFC", AUDIO.sub("", str(bare)))


def speaker_folders(paths: Sequence[Path]) -> list[str | None]:
    """Return each recording's speaker: the highest folder that varies, as anna in train/anna/book/1.wav."""
    folders = [[part for part in path.parent.parts if part.lower() not in _NOT_SPEAKERS] for path in paths]
    if all(parts[1:] and re.fullmatch(r"dr[1-8]", parts[-2], re.IGNORECASE) for parts in folders):
        return [parts[-1] for parts in folders]  # TIMIT puts its speakers in folders by dialect region.
    while len({parts[0] for parts in folders if parts}) == 1:
        folders = [parts[1:] for parts in folders]
    return [parts[0] if parts else None for parts in folders]


def set_tables(folder: CorpusFolder) -> list[Path]:
    """Return the files train.tsv, dev.tsv and test.tsv, as Common Voice and FLEURS have them."""
    return [path for name in ("train", "dev", "test") for path in folder.matching(f"{name}.tsv")]


def set_folder(path: Path) -> str | None:
    """Return the set that one of the folders of a relative path is named after."""
    return next((SETS[part.lower()] for part in path.parent.parts if part.lower() in SETS), None)


def set_name(written: str) -> str:
    """Return a set's usual name, such as dev for Validation. Any other name is only put in lower case."""
    return SETS.get(written.lower(), written.lower())


def _folded(parts: Iterable[str]) -> list[str]:
    *folders, name = (normalize("NFC", part).casefold() for part in parts)
    return [*folders, AUDIO.sub("", name)]

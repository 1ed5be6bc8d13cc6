"""Reading the documents of a source of text, which is a file, a folder or an archive."""

import filecmp
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from morphgrid.corpora.archives import unpack, unzip
from morphgrid.corpora.records import Document
from morphgrid.corpora.text_formats import plain
from morphgrid.corpora.text_formats.finding import ARCHIVES, corpus_files
from morphgrid.corpora.text_formats.hyphens import mend
from morphgrid.corpora.text_formats.reading import NotProseError, Reading
from morphgrid.errors import UserError
from morphgrid.folders import visible_files
from morphgrid.grouping import grouped

_DEEPEST = 3
"""How deeply archives may be nested. An e-book library is often a zip of .fb2.zip files."""


@dataclass(frozen=True)
class Source:
    """A reader of text files, folders and archives in one format."""

    format: str
    encodings: Sequence[str]
    channel: str
    reading: Reading

    def read(self, root: Path, files: Sequence[str], exclude: Sequence[str]) -> Iterator[Document]:
        """Yield the documents in `root`.

        The patterns apply inside it, whether it is a folder or an archive.
        """
        if not root.exists():
            raise UserError(f"{root}: there is no such file or folder.")
        empty, before = True, len(self.reading.unread)
        if _is_archive(root):
            documents = self._archive(root, "", files, exclude, 1, {})
        elif root.is_dir():
            documents = self._folder(root, "", files, exclude, 0)
        else:
            documents = iter([Document(root.name, root, self._paragraphs(root))])
        for document in documents:
            empty = False
            yield document
        if empty:
            others = [f" {name} is {kind}." for name, kind in list(self.reading.unread.items())[before:][:3]]
            raise UserError(
                f"{root} holds no file that is read as text.{''.join(others)} "
                "Convert its files to plain text, or, if some are plain text already, list them in `files`."
            )

    def _folder(
        self, root: Path, prefix: str, files: Sequence[str], exclude: Sequence[str], depth: int
    ) -> Iterator[Document]:
        """Yield a folder's documents.

        Without `files`, a file not named *.txt is read only if it holds text.
        """
        chosen = corpus_files(self.format, root, files, exclude)
        choosing = self.format == "plain" and not files
        if choosing and (present := visible_files(root)):
            every = corpus_files(self.format, root, ["**/*"], exclude)
            if depth and len(present) == 1:
                chosen = every
            for name in sorted(every.keys() - chosen.keys()):
                kind = self._other_kind(every[name])
                self.reading.unread[prefix + name] = kind or "not named as a text, or a packed copy of one"
        # A table beside .txt files is probably their catalogue, so it is read only if a column is named as
        # text.
        beside_texts = any(map(_is_named_as_text, chosen.values()))
        loose = grouped(chosen.values(), lambda path: path.name) if choosing else {}
        for name, path in chosen.items():
            if _is_archive(path):
                yield from self._archive(path, f"{prefix}{name}/", [], [], depth + 1, loose)
            elif choosing and not _is_named_as_text(path) and (kind := self._other_kind(path, beside_texts)):
                self.reading.unread[prefix + name] = kind
            else:
                yield Document(prefix + name, path, self._paragraphs(path))

    def _archive(
        self,
        path: Path,
        prefix: str,
        files: Sequence[str],
        exclude: Sequence[str],
        depth: int,
        loose: Mapping[str, Sequence[Path]],
    ) -> Iterator[Document]:
        """Unpack an archive and yield its documents.

        `loose` has the files around the archive, by name. A member that is a copy of one of them is skipped.
        """
        if depth > _DEEPEST:
            raise UserError(f"{path}: archives may be nested {_DEEPEST} deep at most. Unpack it.")
        with TemporaryDirectory() as scratch:
            (unzip if path.suffix.lower() == ".zip" else unpack)(path, Path(scratch))

            def renaming(paragraphs: Iterator[str]) -> Iterator[str]:
                with _naming_archive(scratch, path):
                    yield from paragraphs

            with _naming_archive(scratch, path):
                for name, inner, paragraphs in self._folder(Path(scratch), prefix, files, exclude, depth):
                    if inner.is_file() and any(
                        filecmp.cmp(inner, other, False) for other in loose.get(inner.name, ())
                    ):
                        self.reading.unread[name] = "a copy of a file beside its archive"
                    else:
                        yield Document(name, path / inner.relative_to(scratch), renaming(paragraphs))

    def _paragraphs(self, path: Path) -> Iterator[str]:
        if self.format == "plain":
            found = plain.paragraphs(path, self.encodings, self.reading)
        else:
            options = () if self.channel == "all" else (self.channel,)
            found = import_module(f"{__package__}.{self.format}").paragraphs(path, self.encodings, *options)
        return mend(found, self.reading.knows)

    def _other_kind(self, path: Path, named_only: bool = False) -> str | None:
        """Return what the file seems to be, or None if it is text.

        A damaged text is reported when it is read.
        """
        trial = Reading(self.reading.language, by_line=True, named_only=named_only)
        try:
            next(plain.paragraphs(path, self.encodings, trial), None)
        except UserError as error:
            return error.kind if isinstance(error, NotProseError) else None
        return None


def _is_named_as_text(path: Path) -> bool:
    return ".txt" in path.name.lower()


def _is_archive(path: Path) -> bool:
    return path.name.lower().endswith(ARCHIVES) and path.is_file()


@contextmanager
def _naming_archive(scratch: str, archive: Path) -> Iterator[None]:
    """Make error messages name a file by its path in the archive, instead of where it was unpacked."""
    try:
        yield
    except UserError as error:
        raise UserError(str(error).replace(scratch, str(archive))) from error

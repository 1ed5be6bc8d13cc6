"""Unpacking tar and zip archives and Debian packages safely, since they may come from anyone."""

import gzip
import io
import lzma
import shutil
import subprocess
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, cast

from morphgrid.errors import UserError
from morphgrid.files import open_bytes, read_failures, zip_members

TAR_SUFFIXES = (".tar", ".tar.bz2", ".tar.gz", ".tar.xz", ".tar.zst", ".tgz")
_CHUNK = 1 << 20


class _DamageError(Exception):
    """The archive cannot be read to its end."""


def unpack(source: Path, out: Path) -> list[str]:
    """Unpack the files of `source` into `out`; return the symbolic links and devices left out.

    A tar archive loses its top folder if it has only one. A package keeps its paths (usr/share/...).
    """
    is_package = source.name.endswith(".deb")
    if not (is_package or source.name.endswith(TAR_SUFFIXES)):
        raise UserError(
            f"{source}: cannot unpack this kind of file. "
            f"Give a folder, or a file that ends in .deb, {', '.join(TAR_SUFFIXES)}."
        )
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out) as scratch:
        (top := Path(scratch, "files")).mkdir()
        try:
            with _decompressed(_package_data(source, Path(scratch)) if is_package else source) as stream:
                left_out = _extract(stream, top, source)
        except (_DamageError, tarfile.TarError, lzma.LZMAError, zlib.error, EOFError, OSError) as error:
            if isinstance(error, OSError) and error.errno:  # Only the system's errors have an errno.
                raise
            raise UserError(f"{source} is damaged or incomplete ({error}). Obtain it again.") from error
        entries = list(top.iterdir())
        if not is_package and len(entries) == 1 and entries[0].is_dir():
            entries = list(entries[0].iterdir())
        for entry in entries:
            entry.rename(out / entry.name)
    return left_out


def unzip(source: Path, out: Path) -> None:
    """Unpack the files of a zip archive into `out`. `zipfile` ensures that none lands outside it."""
    with read_failures(source), zipfile.ZipFile(source) as archive:
        archive.extractall(out, zip_members(archive))


def _package_data(source: Path, scratch: Path) -> Path:
    """Copy the tar archive that holds a package's files into `scratch`, and return its path.

    A .deb is an ar archive: each member has a 60-byte header and is padded to an even length.
    """
    with source.open("rb") as file:
        is_ar = file.read(8) == b"!<arch>\n"
        while is_ar and (header := file.read(60))[48:58].strip().isdigit():
            name, size = header[:16].decode("latin-1").rstrip(" /"), int(header[48:58])
            if name.startswith("data.") and name.removeprefix("data") in TAR_SUFFIXES:
                with (scratch / name).open("wb") as data:
                    shutil.copyfileobj(file, data, _CHUNK)
                    data.truncate(min(size, data.tell()))  # A decompressor would take the rest for damage.
                return scratch / name
            file.seek(size + size % 2, io.SEEK_CUR)
    raise _DamageError("it is not a Debian package with data")


@contextmanager
def _decompressed(path: Path) -> Iterator[IO[bytes]]:
    if path.suffix == ".xz" and shutil.which("xz"):
        # The xz program uses every core, while the lzma module uses only one.
        command = ["xz", "--decompress", "--stdout", "--threads=0"]
        with path.open("rb") as file:
            xz = subprocess.Popen(command, stdin=file, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        with xz:
            yield cast(IO[bytes], xz.stdout)
        if xz.returncode:
            raise _DamageError("xz cannot read it to its end")
    else:
        with gzip.open(path) if path.suffix == ".tgz" else open_bytes(path) as stream:
            yield cast(IO[bytes], stream)


def _extract(stream: IO[bytes], top: Path, source: Path) -> list[str]:
    """Extract a tar stream into `top`, and return the names of the members that were left out.

    Only folders and regular files are written, so no path below `top` can lead out of it.
    """

    def safe_path(name: str) -> Path:
        path = PurePosixPath(name)
        if path.is_absolute() or ".." in path.parts:
            raise UserError(f"{source}: {name!r} points outside the archive. Repack it with relative paths.")
        return top / path

    left_out = []
    with tarfile.open(fileobj=stream, mode="r|", encoding="utf-8") as tar:
        for member in tar:
            target = safe_path(member.name)
            try:
                if member.isdir():
                    target.mkdir(parents=True, exist_ok=True)
                elif member.isreg():
                    target.parent.mkdir(parents=True, exist_ok=True)
                    with target.open("wb") as copy:
                        shutil.copyfileobj(cast(IO[bytes], tar.extractfile(member)), copy, _CHUNK)
                elif member.islnk() and (original := safe_path(member.linkname)).is_file():
                    target.parent.mkdir(parents=True, exist_ok=True)
                    if original != target:
                        shutil.copyfile(original, target)
                else:
                    left_out.append(member.name)
            except (FileExistsError, IsADirectoryError, NotADirectoryError) as error:
                raise _DamageError(f"{member.name!r} needs one name as both file and folder") from error
        # tarfile stops silently at a truncated or garbled header. The true end is two blocks of zeros.
        if not tar.fileobj or tar.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise _DamageError("its list of files breaks off")
    while stream.read(_CHUNK):  # Read to the end, where the decompressor verifies its checksum.
        pass
    return left_out

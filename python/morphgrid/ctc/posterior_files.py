"""Users' posteriors, in NumPy's files or Kaldi's archives."""

import re
import shutil
import subprocess
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from morphgrid.errors import UserError
from morphgrid.files import COMPRESSED, read_lines, reading
from morphgrid.folders import visible_files
from morphgrid.matrices import Matrix, read_matrices

FLOOR = -100.0
"""The lowest log posterior that is kept, so that a probability of 0 does not reach Kaldi as an infinity."""

Array = NDArray[Any]
Entry = tuple[str, Path, Callable[[], Array]]
"""An utterance's id, the file that holds its array, and a function that reads it."""


def entries(path: Path) -> Iterator[Entry]:
    """Yield an entry for each utterance in a file or folder. A .npy file is named after its utterance.

    In a folder, the .npy, .npz and .ark files at any depth are read. An .scp file points into such files.
    """
    if path.is_dir():
        files = [file for file in visible_files(path) if _kind(file) in (".npy", ".npz", ".ark")]
        if not files:
            raise UserError(f"{path} holds no .npy, .npz or .ark file.")
        for inner in files:
            yield from entries(inner)
    elif (kind := _kind(path)) == ".npy":
        yield path.name[: path.name.lower().rindex(kind)], path, _numpy_reader(path)
    elif kind == ".npz":
        yield from _numpy_archive(path)
    elif kind == ".scp":
        yield from _script(path)
    else:
        with reading(path) as file, TemporaryFile() as copy:
            if path.suffix.lower() in COMPRESSED:
                shutil.copyfileobj(file, copy)
            yield from _through_kaldi("ark:-", copy if copy.tell() else file, path)


def listed_files(path: Path) -> set[Path]:
    """Return the files that an .scp file lists. Any other path, or a faulty list, gives none."""
    with suppress(UserError):
        return {file.resolve() for _, file, _ in _places(path)} if _kind(path) == ".scp" else set()
    return set()


def as_matrix(array: Array, origin: str) -> Matrix:
    """Return an array of frames by labels, which may have a batch axis of length 1.

    It is never transposed, since an utterance may have just as many frames as there are labels.
    """
    if array.ndim == 3 and 1 in array.shape[:2]:
        array = array.squeeze(array.shape.index(1))
    if array.ndim != 2 or array.dtype.kind != "f":
        raise UserError(
            f"{origin} is an array of {array.dtype} with the shape {array.shape}. Posteriors are floats, "
            "with a row for each frame and a column for each label."
        )
    return array.astype(np.float32)


def log_posteriors(matrix: Matrix, origin: str) -> Matrix:
    """Return normalised log posteriors, given log posteriors, logits or probabilities."""
    if not np.isfinite(matrix.max(axis=1)).all():
        raise UserError(f"{origin} holds values that are not numbers, or are infinite. Compute them again.")
    if (matrix >= 0).all() and np.allclose(matrix.sum(axis=1), 1, atol=0.02):
        with np.errstate(divide="ignore"):
            matrix = np.log(matrix)
    shifted = matrix - matrix.max(axis=1, keepdims=True)
    return np.asarray(np.maximum(shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True)), FLOOR))


def _kind(path: Path) -> str:
    return (path.with_suffix("") if path.suffix.lower() in COMPRESSED else path).suffix.lower()


def _numpy_reader(path: Path) -> Callable[[], Array]:
    def read() -> Array:
        with reading(path) as file:
            return _numpy_array(file, path)

    return read


def _numpy_array(file: IO[bytes], origin: object) -> Array:
    try:
        return np.lib.format.read_array(file, allow_pickle=False)
    except ValueError as error:
        raise UserError(f"{origin} is not an array of numbers that numpy.save wrote ({error}).") from error


def _numpy_archive(path: Path) -> Iterator[Entry]:
    with reading(path) as file, zipfile.ZipFile(file) as archive:
        for member in archive.namelist():

            def read(member: str = member) -> Array:
                with archive.open(member) as array:
                    return _numpy_array(array, f"{member} in {path}")

            yield member.removesuffix(".npy"), path, read


def _script(path: Path) -> Iterator[Entry]:
    with TemporaryFile() as checked:
        for name, file, offset in _places(path):
            if _kind(file) == ".npy":
                yield name, file, _numpy_reader(file)
            else:
                checked.write(f"{name} {file}{offset}\n".encode())
        if checked.tell():
            yield from _through_kaldi("scp:-", checked, path)


def _places(script: Path) -> Iterator[tuple[str, Path, str]]:
    """Yield the utterance, the file and the `:offset`, if any, of each line of a Kaldi script file.

    A relative path starts from the script's folder, or from one above it, such as that of a Kaldi recipe.
    """
    folders = script.absolute().parents
    for number, line in enumerate(read_lines(script), 1):
        if not line.strip():
            continue
        fields = re.fullmatch(r"\s*(\S+)\s+(.*?[^|\s])(:\d+)?\s*", line)
        places = (folder / fields[2] for folder in folders) if fields else ()
        if not fields or not (file := next(filter(Path.is_file, places), None)) or file.name[-1] == "|":
            raise UserError(
                f"{script}:{number}: give an utterance and a file that exists. Commands are not run."
            )
        yield fields[1], file, fields[3] or ""


def _through_kaldi(specifier: str, file: IO[bytes], origin: Path) -> Iterator[Entry]:
    """Yield an archive's matrices, which may be text, compressed or of doubles."""
    file.seek(0)
    command = ["copy-feats", "--print-args=false", specifier, "ark:-"]
    with (
        TemporaryFile() as messages,
        subprocess.Popen(command, stdin=file, stdout=subprocess.PIPE, stderr=messages) as process,
    ):
        assert process.stdout
        try:
            for name, matrix in read_matrices(process.stdout):
                yield name, origin, matrix.copy
        except ValueError:
            process.kill()
        if process.wait():
            raise UserError(
                f"{origin} is not a whole Kaldi archive of matrices. Give one, or .npy files named after "
                "the utterances."
            )

"""Reading and writing a `Corpus` a block at a time, so that it need not fit in memory."""

import mmap
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from morphgrid.array_files import save_folder
from morphgrid.arrays import Ints
from morphgrid.ngram.corpus import Corpus

BLOCK = 1 << 21
"""The number of tokens that are processed at once."""


def slices(length: int) -> Iterator[slice]:
    """Yield the slices that divide `length` tokens into blocks."""
    return (slice(start, min(start + BLOCK, length)) for start in range(0, length, BLOCK))


def sentence_slices(boundaries: Ints, tokens: int | None = None) -> Iterator[slice]:
    """Yield slices of a text's sentences that hold about `tokens` tokens each."""
    firsts = np.searchsorted(boundaries, np.arange(0, boundaries[-1], tokens or BLOCK))
    return (slice(*pair) for pair in pairwise(sorted({0, *firsts.tolist(), len(boundaries) - 1})))


def block(corpus: Corpus, sentences: slice) -> Corpus:
    """Return a run of consecutive sentences as a corpus."""
    boundaries = corpus.boundaries[sentences.start : sentences.stop + 1]
    tokens = corpus.tokens[boundaries[0] : boundaries[-1]]
    return Corpus(corpus.vocabulary, tokens, boundaries - boundaries[0])


def blocks(corpus: Corpus, tokens: int | None = None) -> Iterator[Corpus]:
    """Yield the text in blocks of whole sentences. Of a stored text, only one is in memory at a time."""
    for sentences in sentence_slices(corpus.boundaries, tokens):
        yield block(corpus, sentences)
        release(corpus.tokens)
        release(corpus.boundaries)


def release(array: NDArray[Any]) -> None:
    """Free the memory pages of an array that is mapped read-only. They are read again when needed."""
    owner: object = array
    while isinstance(owner, np.ndarray):
        owner = owner.base
    if isinstance(owner, mmap.mmap) and not array.flags.writeable:
        owner.madvise(mmap.MADV_DONTNEED)


def save_blocks(folder: Path, vocabulary: list[str], parts: Iterable[Corpus]) -> None:
    """Save the parts as one corpus, in the format of `Corpus.save`. They must share `vocabulary`."""
    save_folder(folder, {"vocabulary": vocabulary}, {})
    with (folder / "tokens.npy").open("wb") as tokens, (folder / "boundaries.npy").open("wb") as boundaries:
        size = sentences = 0
        _write_header(tokens, "<i4", 0)
        _write_header(boundaries, "<i8", 1)
        boundaries.write(bytes(8))
        for part in parts:
            tokens.write(np.ascontiguousarray(part.tokens, "<i4").data)
            boundaries.write((part.boundaries[1:].astype("<i8") + size).data)
            size, sentences = size + len(part.tokens), sentences + len(part)
        _write_header(tokens, "<i4", size)
        _write_header(boundaries, "<i8", sentences + 1)


def _write_header(file: BinaryIO, dtype: str, length: int) -> None:
    """Write or rewrite the header of a .npy file. NumPy pads it, so it has one size for any length."""
    file.seek(0)
    np.lib.format.write_array_header_1_0(file, {"descr": dtype, "fortran_order": False, "shape": (length,)})

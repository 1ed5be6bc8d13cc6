"""A set's log posteriors on disk, and the shortened copy of them that the decoder searches."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO

import numpy as np

from morphgrid.ctc.labels import BLANK
from morphgrid.matrices import Matrix, read_matrices, write_matrix
from morphgrid.neural.frames import shard_folders

SURELY_BLANK = 10.0
"""A frame is surely blank if the blank's log posterior is this far above every other label's."""


def search_scores(posteriors: Matrix, blank_penalty: float = 0.0) -> Matrix:
    """Return log posteriors with one frame for each run of surely blank ones, and with the blank penalised.

    One frame of the run must stay, because it separates the two labels of a double letter.
    """
    scores = posteriors.copy()
    scores[:, BLANK] -= blank_penalty
    sure = scores[:, BLANK] - scores[:, BLANK + 1 :].max(axis=1) > SURELY_BLANK
    return scores.compress(~(sure & np.append(False, sure[:-1])), axis=0)


def write_posteriors(
    folder: Path, shards: Sequence[Iterable[str]], posteriors: Iterable[tuple[str, Matrix]]
) -> None:
    """Write split/N/posteriors.ark for each shard, given the names of its utterances."""
    with ExitStack() as files:
        shard_of: dict[str, IO[bytes]] = {}
        for number, names in enumerate(shards, 1):
            (shard := folder / "split" / str(number)).mkdir(parents=True)
            shard_of |= dict.fromkeys(names, files.enter_context((shard / "posteriors.ark").open("wb")))
        for name, matrix in posteriors:
            write_matrix(shard_of[name], matrix, name)


def stored_posteriors(folder: Path) -> Iterator[tuple[str, Matrix]]:
    """Yield each utterance's name and log posteriors, from a folder of `write_posteriors` or one shard."""
    for shard in shard_folders(folder):
        with (shard / "posteriors.ark").open("rb") as file:
            yield from read_matrices(file)


def write_scores(posteriors: Path, out: Path, blank_penalty: float) -> None:
    """Write split/N/scores.ark, which steps/decode.sh searches, for each shard of some posteriors."""
    for shard in shard_folders(posteriors):
        (out / "split" / shard.name).mkdir(parents=True, exist_ok=True)
        with (out / "split" / shard.name / "scores.ark").open("wb") as file:
            for name, matrix in stored_posteriors(shard):
                write_matrix(file, search_scores(matrix, blank_penalty), name)

"""A set's log posteriors on disk, and beside them the fewer frames that the decoder searches."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO

import numpy as np

from morphgrid.ctc.labels import BLANK
from morphgrid.matrices import Matrix, read_matrices, write_matrix

SURELY_BLANK = 10.0
"""A frame is surely blank if the blank's log posterior is this far above every other label's."""


def search_scores(posteriors: Matrix, blank_penalty: float = 0.0) -> Matrix:
    """Return log posteriors with one frame for each run of surely blank ones, and with the blank penalised.

    One frame of the run must stay, since it is what parts the two labels of a double letter.
    """
    scores = posteriors.copy()
    scores[:, BLANK] -= blank_penalty
    sure = scores[:, BLANK] - scores[:, BLANK + 1 :].max(axis=1) > SURELY_BLANK
    return scores.compress(~(sure & np.append(False, sure[:-1])), axis=0)


def write_scores(
    folder: Path,
    shards: Sequence[Iterable[str]],
    posteriors: Iterable[tuple[str, Matrix]],
    blank_penalty: float,
) -> None:
    """Write posteriors.ark, and split/N/scores.ark for steps/decode.sh. `shards` lists their names."""
    with ExitStack() as files:
        everything = files.enter_context((folder / "posteriors.ark").open("wb"))
        shard_of: dict[str, IO[bytes]] = {}
        for number, names in enumerate(shards, 1):
            (shard := folder / "split" / str(number)).mkdir(parents=True)
            shard_of |= dict.fromkeys(names, files.enter_context((shard / "scores.ark").open("wb")))
        for name, matrix in posteriors:
            write_matrix(everything, matrix, name)
            write_matrix(shard_of[name], search_scores(matrix, blank_penalty), name)


def stored_posteriors(folder: Path) -> Iterator[tuple[str, Matrix]]:
    """Yield the name and the log posteriors of each utterance that `write_scores` was given."""
    with (folder / "posteriors.ark").open("rb") as file:
        yield from read_matrices(file)

"""Storing a system's alignments and word probabilities, so that comparing many systems is quick."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from morphgrid.scoring.alignments import Alignments

_ARRAYS = ("starts", "steps", "said", "heard")


def save_alignments(folder: Path, alignments: Alignments) -> None:
    arrays = {name: getattr(alignments, name) for name in _ARRAYS}
    vocabulary = np.frombuffer(" ".join(alignments.vocabulary).encode(), np.uint8)
    np.savez(folder / "alignments.npz", vocabulary=vocabulary, **arrays)


def load_alignments(folder: Path, names: Iterable[str]) -> Alignments:
    with np.load(folder / "alignments.npz") as stored:
        vocabulary = stored["vocabulary"].tobytes().decode().split()
        return Alignments(list(names), vocabulary=vocabulary, **{name: stored[name] for name in _ARRAYS})


def save_word_scores(folder: Path, log_probabilities: list[float]) -> None:
    np.save(folder / "word_log10.npy", log_probabilities)


def load_word_scores(folder: Path) -> list[float]:
    """Read the log probabilities. The list is empty for a cell whose scores are not word probabilities."""
    scores: list[float] = np.load(folder / "word_log10.npy").tolist()
    return scores

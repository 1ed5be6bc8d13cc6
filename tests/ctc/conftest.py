import numpy as np
import pytest

from morphgrid.ctc.labels import BLANK


def _ways(text, spellings, rng, between=True):
    """Yield the sequences of labels that spell a text, in a random order."""
    if not text.strip():
        yield []
    for label in rng.sample(range(1, len(spellings)), len(spellings) - 1):
        piece = spellings[label].lstrip() if between else spellings[label]
        if piece and text.startswith(piece):
            yield from (
                [label, *rest] for rest in _ways(text[len(piece) :], spellings, rng, piece[-1] == " ")
            )


@pytest.fixture(scope="session")
def say():
    """A function that gives log posteriors that are sure of one random way to say some words."""

    def posteriors(words, labels, rng):
        frames = [BLANK] * rng.randrange(3)
        for label in next(_ways(" ".join(words) + " ", labels.spellings, rng)):
            frames += [BLANK] * (frames[-1:] == [label]) + [label] * rng.randint(1, 3)
            frames += [BLANK] * rng.choice([0, 0, 1, 4])
        return np.where(np.eye(len(labels.spellings))[frames or [BLANK]], 0, -40).astype(np.float32)

    return posteriors

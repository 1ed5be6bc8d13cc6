"""The scores that the decoder searches: log posteriors, without the frames that cannot change its result."""

import numpy as np

from morphgrid.ctc.labels import BLANK
from morphgrid.matrices import Matrix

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

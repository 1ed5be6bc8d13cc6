from itertools import pairwise

import numpy as np
import pytest

from morphgrid.corpora.speech.pauses import LONGEST_SECONDS, cut_at_pauses


@pytest.mark.parametrize("seconds", [0.2, 25.5, 200])
def test_pieces_cover_the_recording_and_end_in_its_pauses(seconds):
    time = np.arange(int(seconds * 8000)) / 8000
    samples = (np.random.default_rng(0).normal(size=len(time)) * (time % 7 < 6.5)).astype(np.float32)
    pieces = cut_at_pauses(samples, 8000)
    assert (pieces[0][0], pieces[-1][1]) == (0, len(samples))
    assert all(end - first <= (LONGEST_SECONDS + 0.01) * 8000 for first, end in pieces)
    for (_, end), (first, _) in pairwise(pieces):
        assert end == first
        assert not samples[end - 800 : end + 800].any()

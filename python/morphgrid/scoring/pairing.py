"""Pairing similar words within a stretch of errors, so that alignments are easier to read.

sclite gives every substitution the same cost, so in `веселой` against `веселый вождя` it may pair the wrong
two words. Here the gaps of a stretch are moved so that its pairs are most similar. The number of errors of
each type does not change.
"""

from dataclasses import replace

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist

from morphgrid.arrays import Floats, Ints
from morphgrid.scoring.alignments import CORRECT, DELETION, INSERTION, SUBSTITUTION, Alignments

_MOST_CANDIDATES = 10_000
"""A stretch with more possible pairs than this keeps sclite's pairs."""
_SHARPNESS = 4
"""A pair's similarity is raised to this power, so that one close pair outweighs several remote ones."""


def stretches(alignments: Alignments) -> Ints:
    """Number each step by its stretch: the errors between two correct words of an utterance share one."""
    utterances = np.repeat(np.arange(len(alignments.names)), np.diff(alignments.starts))
    numbers: Ints = np.cumsum(alignments.steps == CORRECT) + utterances
    return numbers


def by_likeness(alignments: Alignments) -> Alignments:
    """Return the alignments with the gaps of each stretch of errors in their best places."""
    steps, ref, hyp = alignments.steps.copy(), alignments.said.copy(), alignments.heard.copy()
    wrong, words = np.flatnonzero(steps != CORRECT), np.array(alignments.vocabulary, object)
    _, first, stretch, lengths = np.unique(stretches(alignments)[wrong], True, True, True)
    # No stretch has both insertions and deletions, since a substitution costs less than the two.
    for gap, shorter, longer in ((INSERTION, ref, hyp), (DELETION, hyp, ref)):
        gaps = np.bincount(stretch, steps[wrong] == gap).astype(np.int64)
        shapes = np.stack([lengths - gaps, gaps], axis=1)
        for pairs, free in np.unique(shapes[(shapes > 0).all(axis=1)], axis=0).tolist():
            if pairs * (free + 1) > _MOST_CANDIDATES:
                continue
            at = wrong[first[(lengths == pairs + free) & (gaps == free)], None] + np.arange(pairs + free)
            moving = shorter[at][steps[at] != gap].reshape(-1, pairs)
            opposite = np.lib.stride_tricks.sliding_window_view(longer[at], free + 1, axis=1)
            sides = words[moving.repeat(free + 1)], words[opposite.ravel()]
            likeness = cpdist(*sides, scorer=Indel.normalized_similarity).reshape(opposite.shape)
            places = at[:, :pairs] + _best_shifts(likeness.astype(np.float64) ** _SHARPNESS)
            steps[at], shorter[at] = gap, -1
            steps[places], shorter[places] = SUBSTITUTION, moving
    return replace(alignments, steps=steps, said=ref, heard=hyp)


def _best_shifts(likeness: Floats) -> Ints:
    """Return the best number of gaps before each pair, given `likeness[stretch, pair, gaps before it]`."""
    _, pairs, choices = likeness.shape
    for pair in range(1, pairs):
        likeness[:, pair] += np.maximum.accumulate(likeness[:, pair - 1], axis=1)
    shifts = np.full((len(likeness), pairs + 1), choices - 1)
    for pair in reversed(range(pairs)):
        allowed = np.where(np.arange(choices) <= shifts[:, pair + 1, None], likeness[:, pair], -1)
        shifts[:, pair] = allowed.argmax(axis=1)
    return shifts[:, :pairs]

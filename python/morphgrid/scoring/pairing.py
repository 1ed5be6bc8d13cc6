"""Pairing like words within a stretch of errors, for people to read.

sclite counts every substitution alike, so of `веселой` against `веселый вождя` it may pair the wrong two.
Here the gaps of a stretch move to where its pairs are most alike. The errors of each type stay as many.
"""

from dataclasses import replace

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist

from morphgrid.arrays import Floats, Ints
from morphgrid.scoring.alignments import CORRECT, DELETION, INSERTION, SUBSTITUTION, Alignments

_MOST_CANDIDATES = 10_000
"""A stretch that could be paired in more places keeps sclite's pairs."""
_SHARPNESS = 4
"""The power of a pair's likeness, so that one close pair outweighs several remote ones."""


def stretches(alignments: Alignments) -> Ints:
    """Return a number for each step, which the errors between two correct words of an utterance share."""
    utterances = np.repeat(np.arange(len(alignments.names)), np.diff(alignments.starts))
    numbers: Ints = np.cumsum(alignments.steps == CORRECT) + utterances
    return numbers


def by_likeness(alignments: Alignments) -> Alignments:
    """Return the alignments with the gaps of each stretch of errors in their best places."""
    steps, said, heard = alignments.steps.copy(), alignments.said.copy(), alignments.heard.copy()
    wrong, words = np.flatnonzero(steps != CORRECT), np.array(alignments.vocabulary, object)
    _, first, own, lengths = np.unique(stretches(alignments)[wrong], True, True, True)
    # No stretch has both insertions and deletions, since a substitution costs less than the two.
    for gap, shorter, longer in ((INSERTION, said, heard), (DELETION, heard, said)):
        gaps = np.bincount(own, steps[wrong] == gap).astype(np.int64)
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
    return replace(alignments, steps=steps, said=said, heard=heard)


def _best_shifts(likeness: Floats) -> Ints:
    """Return the gaps before each pair, given `likeness[stretch, pair, gaps before it]`."""
    _, pairs, choices = likeness.shape
    for pair in range(1, pairs):
        likeness[:, pair] += np.maximum.accumulate(likeness[:, pair - 1], axis=1)
    shifts = np.full((len(likeness), pairs + 1), choices - 1)
    for pair in reversed(range(pairs)):
        allowed = np.where(np.arange(choices) <= shifts[:, pair + 1, None], likeness[:, pair], -1)
        shifts[:, pair] = allowed.argmax(axis=1)
    return shifts[:, :pairs]

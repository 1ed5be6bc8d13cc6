"""Determinising and minimising many small prefix trees at once.

A *way* leaves a root, spells a string of labels, and ends in an arc. Ways from one root share their nodes
for as long as their labels agree. A node carries the sum of its ways' probabilities, so that the search
sees a cost as early as it can. Nodes from which the same ways lead on, at the same costs, are merged.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from morphgrid.arrays import Floats, Ints, run_starts
from morphgrid.fst_arrays import Arcs

Hashes = NDArray[np.uint64]
END = -1
"""The label after each string."""
_COST_STEP = 2**-12
"""Costs that round to the same multiple of this count as equal."""


class Branches(NamedTuple):
    """Steps from the nodes of one level, or from the roots, to those of the next."""

    parents: Ints
    children: Ints
    costs: Floats
    words: Ints


class Level(NamedTuple):
    """The nodes at one depth."""

    branches: Branches
    """The steps that lead to these nodes."""
    places: Ints
    """Where each node's label is among the strings."""
    hashes: Hashes
    """Equal for nodes with the same label and future. A million nodes have a collision once in 40 million."""
    leavers: Ints
    """The node at which each of the `ways` ends."""
    ways: Arcs
    """The ways that end here, with what is left of their words and costs."""


def branch(roots: Ints, ways: Arcs, places: Ints, strings: Ints, wordless_levels: int) -> Iterator[Level]:
    """Yield the levels of the ways whose labels begin at these places of `strings`. None may be empty.

    A word is put on the first branch that settles it, but never in the first `wordless_levels`.
    """
    suffixes, width = _suffix_hashes(strings), int(strings.max()) + 1
    owners, costs, words = roots.astype(np.int64), ways["cost"].astype(np.float64), ways["olabel"].copy()
    ends = _mixed(_mixed(np.uint64(1), ways["ilabel"]), ways["target"])
    alive, current = np.arange(len(ways)), np.arange(len(ways))
    while len(alive):
        keys = owners[alive] * width + strings[places[alive]]
        order = np.argsort(keys, kind="stable")
        is_first, alive = run_starts(keys[order]), alive[order]
        current, places, costs, words = current[alive], places[alive], costs[alive], words[alive]
        firsts, groups = np.flatnonzero(is_first), np.cumsum(is_first) - 1

        least = np.minimum.reduceat(costs, firsts)
        costs -= least[groups]
        shares = np.log(np.add.reduceat(np.exp(-costs), firsts))
        settled = np.minimum.reduceat(words, firsts)
        settled[(settled != np.maximum.reduceat(words, firsts)) | (wordless_levels > 0)] = 0
        words -= settled[groups]
        wordless_levels -= 1

        rests = np.rint(costs / _COST_STEP).astype(np.int64) << 32 | words
        hashes = np.add.reduceat(_mixed(ends[current] + suffixes[places], rests), firsts)
        originals = first_equal(hashes)
        is_original = originals == np.arange(len(originals))
        nodes = (np.cumsum(is_original) - 1)[originals]
        branches = Branches(owners[alive[firsts]], nodes, least - shares, settled)

        node_places, stays = places[firsts[is_original]], is_original[groups]
        owners, costs, places = nodes[groups], costs + shares[groups], places + 1
        is_done = strings[places] == END
        done, alive = np.flatnonzero(stays & is_done), np.flatnonzero(stays & ~is_done)
        ended = ways.take(current[done])
        ended["cost"], ended["olabel"] = costs[done], words[done]
        yield Level(branches, node_places, hashes[is_original], owners[done], ended)


def first_equal(hashes: Hashes) -> Ints:
    """Return, for each hash, the place of the first that equals it."""
    order = np.argsort(hashes)
    is_first = run_starts(hashes[order])
    result = np.empty(len(hashes), np.int64)
    result[order] = np.minimum.reduceat(order, np.flatnonzero(is_first))[np.cumsum(is_first) - 1]
    return result


def _suffix_hashes(strings: Ints) -> Hashes:
    """Return a hash of the labels from each place to the end of its string."""
    hashes, places = np.zeros(len(strings), np.uint64), np.flatnonzero(strings == END)
    while len(places := places[strings[places - 1] != END] - 1):
        hashes[places] = _mixed(hashes[places + 1], strings[places] + 1)
    return hashes


def _mixed(hashes: Hashes | np.uint64, values: Ints) -> Hashes:
    """Return hashes that depend on these values too. The constants are those of SplitMix64."""
    result: Hashes = values.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + hashes
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        result ^= result >> np.uint64(shift)
        result *= np.uint64(factor)
    return result ^ result >> np.uint64(31)

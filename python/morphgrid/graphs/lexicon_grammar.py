"""Lexicon ∘ grammar, determinised and minimised, without disambiguation symbols.

The lexicon is a few *junctions*, such as the edge of a word, with a string of phones for each path between
two. A *root* is a junction together with a state of the grammar, and has a prefix tree of the tokens that
may follow.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from morphgrid.arrays import Bools, Floats, Ints, offsets
from morphgrid.fst_arrays import ArcLists, Arcs, Fst, Part, joined, make_arcs
from morphgrid.graphs.branches import END, branch, first_equal


class _Paths(NamedTuple):
    """The lexicon between its junctions. An arc's input label is the place of its phones in `strings`."""

    junctions: Fst
    strings: Ints


def compose(lexicon: Fst, grammar: Fst, disambiguators: Sequence[int]) -> Fst:
    """Return the FST from phones to words."""
    if not all((fst.arcs["cost"] > -np.inf).all() for fst in (lexicon, grammar)):
        raise ValueError(
            "the lexicon or the language model has a probability that is infinite or not a number"
        )
    paths, strings = _paths(lexicon, disambiguators)
    start, finals, roots, ways = _ways(paths, grammar)
    places = ways["ilabel"].copy()
    ways["ilabel"], is_empty = 0, strings[places] == END
    pieces, hashes = [(roots[is_empty], ways[is_empty])], [np.empty(0, np.uint64)]
    above, size = 0, len(finals)
    for level in branch(roots[~is_empty], ways[~is_empty], places[~is_empty], strings, 0):
        parents, children, costs, words = level.branches
        phones = strings[level.places][children]
        pieces.append((above + parents, make_arcs(phones, words, costs, size + children)))
        pieces.append((size + level.leavers, level.ways))
        hashes.append(level.hashes)
        above, size = size, size + len(level.hashes)
    _, sources, arcs = joined(size, pieces)
    del pieces, ways

    # Equal nodes of different depths, such as the endings of words, are merged too.
    originals = np.concatenate([np.arange(len(finals)), len(finals) + first_equal(np.concatenate(hashes))])
    is_kept = originals[sources] == sources
    sources, arcs = sources[is_kept], arcs[is_kept]
    arcs["target"] = originals[arcs["target"]]
    return _without_ends(Part(size, sources, arcs), start, finals)


def _paths(lexicon: Fst, disambiguators: Sequence[int]) -> _Paths:
    sources, arcs, size = lexicon.sources, lexicon.arcs, len(lexicon.finals)
    is_junction = (np.bincount(arcs["target"], minlength=size) != 1) | np.isfinite(lexicon.finals)
    is_junction[sources[arcs["olabel"] != 0]] = is_junction[lexicon.start] = True
    arrivals = np.zeros(size, np.int64)
    arrivals[arcs["target"]] = np.arange(len(arcs))
    phones = np.where(np.isin(arcs["ilabel"], disambiguators), 0, arcs["ilabel"])

    # Each path is followed backwards from its last arc.
    lasts = np.flatnonzero(is_junction[arcs["target"]])
    firsts, costs, lengths = lasts.copy(), np.zeros(len(lasts)), np.zeros(len(lasts), np.int64)
    open_paths, found = np.arange(len(lasts)), []
    while len(open_paths):
        current = firsts[open_paths]
        costs[open_paths] += arcs["cost"][current]
        sounding = open_paths[phones[current] != 0]
        lengths[sounding] += 1
        found.append((sounding, lengths[sounding], phones[firsts[sounding]]))
        open_paths = open_paths[~is_junction[sources[current]]]
        firsts[open_paths] = arrivals[sources[firsts[open_paths]]]
    bounds = offsets(lengths + 1)
    strings = np.full(bounds[-1], END, np.int32)
    for which, from_end, labels in found:
        strings[bounds[which + 1] - 1 - from_end] = labels

    numbers = np.cumsum(is_junction) - 1
    whole = make_arcs(bounds[:-1], arcs["olabel"][firsts], costs, numbers[arcs["target"][lasts]])
    junctions = Fst(int(numbers[lexicon.start]), lexicon.finals[is_junction], numbers[sources[firsts]], whole)
    return _Paths(junctions, strings)


def _ways(paths: Fst, grammar: Fst) -> tuple[int, Floats, Ints, Arcs]:
    """Compose two FSTs, the first of few states. Return the start, final costs, sources and arcs."""
    width, size = len(paths.finals), len(paths.finals) * len(grammar.finals)
    words = max(paths.arcs["olabel"].max(initial=0), grammar.arcs["ilabel"].max(initial=0)) + 1
    # Either side waits on a loop while the other takes an epsilon. The label -1 is the place of no phones.
    junctions, states = np.arange(width), np.arange(len(grammar.finals))
    _, beginnings, arcs = joined(0, [paths[2:], (junctions, make_arcs(-1, words, 0, junctions))])
    _, origins, moves = joined(0, [grammar[2:], (states, make_arcs(0, 0, 0, states))])
    moves["ilabel"][np.flatnonzero(grammar.arcs["ilabel"] == 0)] = words
    by_word = ArcLists(int(words) + 1, arcs["olabel"], arcs)
    which, places = by_word.places(moves["ilabel"])
    sources = origins[which] * np.int64(width) + beginnings[by_word.order[places]]
    ways = by_word.arcs.take(places)
    targets = moves["target"][which] * np.int64(width) + ways["target"]
    ways["olabel"], ways["cost"] = moves["olabel"][which], ways["cost"] + moves["cost"][which]

    start = grammar.start * width + paths.start
    is_possible = np.isfinite(ways["cost"])
    is_root = _reached(size, start, sources[is_possible], targets[is_possible])
    numbers, is_kept = np.cumsum(is_root) - 1, is_root[sources] & is_possible
    ways = ways[is_kept]
    ways["target"] = numbers[targets[is_kept]]
    finals = np.add.outer(grammar.finals, paths.finals).ravel()[is_root]
    return int(numbers[start]), finals, numbers[sources[is_kept]], ways


def _reached(size: int, start: int, sources: Ints, targets: Ints) -> Bools:
    """Mark the states that the start leads to. In an n-gram model, each is only a few arcs away."""
    result: Bools = np.arange(size) == start
    while (is_open := result[sources]).any():
        result[targets[is_open]] = True
        sources, targets = sources[~is_open], targets[~is_open]
    return result


def _without_ends(graph: Part, start: int, root_finals: Floats) -> Fst:
    """Remove the epsilons of the nodes at which all ways end, since each would cost the search a token.

    A node that leads to one root is skipped. One that leads to several, as before an optional silence,
    takes their arcs.
    """
    size, sources, arcs = graph
    is_end = np.arange(size) >= len(root_finals)
    is_end[sources[(arcs["ilabel"] != 0) | (arcs["olabel"] != 0)]] = False
    from_end = is_end[sources]
    ends, epsilons, sources, arcs = sources[from_end], arcs[from_end], sources[~from_end], arcs[~from_end]

    # A node's only way has no cost left.
    is_alone, instead = np.bincount(ends, minlength=size)[ends] == 1, np.arange(size)
    instead[ends[is_alone]] = epsilons["target"][is_alone]
    arcs["target"] = instead[arcs["target"]]
    ends, epsilons = ends[~is_alone], epsilons[~is_alone]

    finals = np.concatenate([root_finals, np.full(size - len(root_finals), np.inf, np.float32)])
    np.minimum.at(finals, ends, epsilons["cost"] + root_finals[epsilons["target"]])
    which, copies = ArcLists(size, sources, arcs).of(epsilons["target"])
    copies["cost"] += epsilons["cost"][which]
    return Fst(start, finals, *joined(size, [(sources, arcs), (ends[which], copies)])[1:])

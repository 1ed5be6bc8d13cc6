"""The best paths through lattices, by acoustic / lm_weight + graph + word_penalty * words.

`spellings[token]` is a token's letters, in which a space is a word boundary: "дом ", "ко", " ко", " ",
and "" for epsilon. A path's words are its spellings joined and split at spaces. The word penalty is
charged once for each token whose spelling holds a space.
"""

import re
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from morphgrid.arrays import Bools, Floats, Ints, first_minima, group_offsets, ranks, run_starts, spans
from morphgrid.rescoring.batch import Batch
from morphgrid.rescoring.lattice import Lattices

# Limits on one batch: arcs times weights, and utterances times prefixes.
SWEEP_CELLS = 25_000_000
BATCH_PREFIXES = 50_000
HASH_BASE = 0x9E3779B97F4A7C15


class Hypothesis(NamedTuple):
    words: tuple[str, ...]
    tokens: tuple[int, ...]
    acoustic: float
    graph: float


def words_of(tokens: Sequence[int], spellings: Sequence[str]) -> tuple[str, ...]:
    return tuple("".join([spellings[token] for token in tokens]).split())


def penalised(spellings: Sequence[str], tokens: Iterable[int]) -> Bools:
    """Return a mask of the tokens that pay the word penalty. Only `tokens` are looked at, to save time."""
    used, pays = list(tokens), np.zeros(len(spellings), dtype=bool)
    pays[used] = [" " in spellings[token] for token in used]
    return pays


def best_paths(
    lattices: Lattices, spellings: Sequence[str], weights: Sequence[tuple[float, float]]
) -> list[dict[str, tuple[int, ...]]]:
    """Return the tokens of each utterance's best path, if it has one, for each (lm_weight, word_penalty)."""
    results: list[dict[str, tuple[int, ...]]] = [{} for _ in weights]
    if not results:
        return results
    pays = penalised(spellings, lattices.used_tokens)
    lm_weights, penalties = np.array(weights, dtype=np.float64).T
    for batch in map(Batch.closed, lattices.batches(SWEEP_CELLS // len(weights))):
        if batch.levels:
            paths = iter(_tokens(batch, _best_arcs(batch, pays[batch.token], 1 / lm_weights, penalties)))
            for owner in batch.owner[batch.levels[-1][0]]:
                for result in results:
                    result[batch.utterances[owner]] = next(paths)
    return results


def _best_arcs(batch: Batch, pays: Bools, scales: Floats, penalties: Floats) -> Ints:
    """Return the best path's arcs for each end state and weight, as rows padded with -1 in front."""
    best = np.zeros((len(batch.depth), len(scales)))

    def totals(arcs: slice | Ints, before: Floats, weight: tuple[slice, None] | Ints) -> Floats:
        before += batch.acoustic[arcs] * scales[weight]
        before += batch.graph[arcs]
        before += pays[arcs] * penalties[weight]
        return before

    for states, level, starts in batch.segments():
        through = totals(level, best[batch.source[level]].T, np.s_[:, None])
        best[states] = np.minimum.reduceat(through.T, starts)

    # Finding the winning arcs again along the best paths is cheaper than storing them for all states.
    ends = batch.levels[-1][0]
    state, weight = np.mgrid[ends, : len(scales)].reshape(2, -1)
    steps = []
    while len(live := np.flatnonzero(batch.depth[state])):
        counts = batch.first_arc[state[live] + 1] - batch.first_arc[state[live]]
        which, arcs = spans(batch.first_arc[state[live]], counts)
        column = weight[live][which]
        through = totals(arcs, best[batch.source[arcs], column], column)
        steps.append(np.full(len(state), -1))
        steps[-1][live] = arcs[first_minima(through, np.cumsum(counts) - counts)]
        state[live] = batch.source[steps[-1][live]]
    return np.stack(steps[::-1], axis=1)


def _tokens(batch: Batch, paths: Ints) -> list[tuple[int, ...]]:
    return [tuple(filter(None, row)) for row in np.where(paths < 0, 0, batch.token[paths]).tolist()]


def nbest(
    lattices: Lattices, spellings: Sequence[str], n: int, lm_weight: float, word_penalty: float
) -> dict[str, list[Hypothesis]]:
    """Return the `n` best distinct word sequences of each utterance with a path, each by its best path."""
    if n < 1:
        raise ValueError("An N-best list needs at least one hypothesis.")
    pays = penalised(spellings, lattices.used_tokens)
    lists: dict[str, list[Hypothesis]] = {}
    pending, width = lattices, 2 * n
    while pending.state_counts.any():
        unproven = []
        for batch in pending.batches(max_utterances=BATCH_PREFIXES // width):
            closed = batch.closed()
            again = np.zeros(len(batch.utterances), dtype=bool)
            if closed.levels:
                costs = closed.costs(lm_weight)[0] + word_penalty * pays[closed.token]
                owners, paths, complete = _distinct_paths(closed, spellings, costs, n, width)
                again = ~complete
                found = _hypotheses(closed, paths[complete[owners]], spellings)
                for owner, hypothesis in zip(owners[complete[owners]].tolist(), found, strict=True):
                    lists.setdefault(batch.utterances[owner], []).append(hypothesis)
            if again.any():
                states = again[batch.owner]
                finals = states & np.isfinite(batch.final_graph)
                unproven.append(Lattices.of(batch.trimmed(states[batch.source], finals)))
        pending, width = Lattices.concatenate(unproven), 4 * width
    return {utterance: lists[utterance] for utterance in lattices.utterances if utterance in lists}


def _hypotheses(batch: Batch, paths: Ints, spellings: Sequence[str]) -> list[Hypothesis]:
    # A running sum, unlike numpy's pairwise one, does not depend on the amount of padding.
    acoustic, graph = (
        np.where(paths < 0, 0, costs[paths]).cumsum(axis=1, dtype=np.float64)[:, -1].tolist()
        for costs in (batch.acoustic, batch.graph)
    )
    return [
        Hypothesis(words_of(tokens, spellings), tokens, *costs)
        for tokens, *costs in zip(_tokens(batch, paths), acoustic, graph, strict=True)
    ]


def _hash_steps(texts: Sequence[str]) -> tuple[NDArray[np.uint64], NDArray[np.uint64], Ints]:
    """Return the factor, the addend and the next row with which each text updates a prefix's hash.

    The hash is a polynomial over the words, with one space after each. Row 0 applies inside a word, and row 1
    between words.
    """
    inside = [re.sub(" +", " ", text) for text in texts]
    rows = [inside, [text.lstrip(" ") for text in inside]]
    factors = [[pow(HASH_BASE, len(text), 2**64) for text in row] for row in rows]
    addends = [
        [reduce(lambda value, letter: (value * HASH_BASE + ord(letter)) % 2**64, text, 0) for text in row]
        for row in rows
    ]
    between = [[int(text.endswith(" ")) if text else row for text in inside] for row in (0, 1)]
    return np.array(factors, dtype=np.uint64), np.array(addends, dtype=np.uint64), np.array(between)


def _distinct_paths(
    batch: Batch, spellings: Sequence[str], costs: Floats, n: int, width: int
) -> tuple[Ints, Ints, Bools]:
    """Return up to `n` paths per utterance, best first: their owners, their arcs, and which lists are exact.

    This is a beam search over prefixes, ranked by the exact slack of their best completion. Prefixes
    that reach a state with the same spelling (by a 64-bit hash) are merged. No lost path beats the best
    prefix that was dropped, so whatever ends at or below that bound is in its true place.
    """
    after = batch.backward(costs, batch.final_graph)
    regret = (after[batch.target] + costs) - after[batch.source]
    leaving, first = np.argsort(batch.source, kind="stable"), group_offsets(batch.source, len(batch.depth))
    used, text = np.unique(batch.token, return_inverse=True)
    text[batch.levels[-1][1]] = len(used)  # the end closes the last word
    factor, addend, next_row = _hash_steps([*(spellings[token] for token in used.tolist()), " "])

    size = batch.starts.stop
    bound = np.full(len(batch.utterances), np.inf)
    state, slack, spelt = np.arange(size), np.zeros(size), np.zeros(size, dtype=np.uint64)
    row, parent, arc = np.ones(size, dtype=np.int64), np.full(size, -1), np.full(size, -1)
    parents, last_arcs, settled = [], [], 0
    for states in [batch.starts, *(states for states, _ in batch.levels)]:
        alive = slack <= bound[batch.owner[state]]
        waiting = np.flatnonzero(alive & (state >= states.stop))
        here = np.flatnonzero(alive & (state < states.stop))
        here = here[np.lexsort((slack[here], spelt[here], state[here]))]
        here = here[run_starts(state[here]) | run_starts(spelt[here])]
        parents.append(parent[here])
        last_arcs.append(arc[here])
        if states.stop == len(batch.depth):
            break

        which, index = spans(first[state[here]], first[state[here] + 1] - first[state[here]])
        slacks = slack[here][which] + regret[leaving[index]]
        close = slacks <= bound[batch.owner[state[here]]][which]
        which, arcs = which[close], leaving[index[close]]
        step = row[here][which], text[arcs]
        state = np.concatenate([state[waiting], batch.target[arcs]])
        slack = np.concatenate([slack[waiting], slacks[close]])
        spelt = np.concatenate([spelt[waiting], spelt[here][which] * factor[step] + addend[step]])
        row = np.concatenate([row[waiting], next_row[step]])
        parent = np.concatenate([parent[waiting], settled + which])
        arc = np.concatenate([arc[waiting], arcs])
        settled += len(here)

        # Sorting is the main cost, so it waits until an utterance has half as many again as it may keep.
        owner = batch.owner[state]
        crowd = np.flatnonzero((np.bincount(owner) > 1.5 * width)[owner])
        crowd = crowd[np.lexsort((slack[crowd], owner[crowd]))]
        dropped = crowd[ranks(owner[crowd]) >= width]
        np.minimum.at(bound, owner[dropped], slack[dropped])
        slack[dropped] = np.inf

    order = np.lexsort((slack[here], state[here]))
    order = order[ranks(state[here][order]) < n]
    owners = batch.owner[state[here][order]]
    # Node -1, before the start, is its own parent.
    parent, arc = np.concatenate([*parents, [-1]]), np.concatenate([*last_arcs, [-1]])
    node = settled + order
    steps = [arc[node]]
    while ((node := parent[node]) >= 0).any():
        steps.append(arc[node])
    complete = np.isinf(bound) | (np.bincount(owners, minlength=len(bound)) == n)
    return owners, np.stack(steps[::-1], axis=1), complete

"""Add a language model's costs to lattices, splitting their states by the model's history.

The lattices must arrive WITHOUT the first-pass model, so that their graph costs hold pronunciation,
silence and transition costs alone:

    lattice-lmrescore --lm-scale=-1 ark:IN 'fstproject --project_type=output G.fst |' ark,t:OUT

G's back-off arcs are epsilons, so a decoded path carries the cheapest route through G, which is not
always the model's probability. Composing with the same G takes away exactly that route, once for all
the models compared. Such lattices mean nothing to a search until they are rescored.
"""

import math
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from morphgrid.arrays import Bools, Floats, Ints, first_minima, ranks, run_starts, spans
from morphgrid.ngram.model import Model
from morphgrid.ngram.names import UNKNOWN
from morphgrid.rescoring.batch import Batch
from morphgrid.rescoring.lattice import Lattices

# The most arcs that one batch can grow to.
EXPANDED_ARCS = 8_000_000
# The look-ahead is an estimate, so the search goes this far beyond the beam that is finally kept.
LOOK_AHEAD_MARGIN = 6.0
# Sums taken in different orders differ by rounding, which must not cut the best path at beam 0.
ROUNDING = 1e-6
# Lattices hold few of a large inventory's tokens, so each is looked up when it is first met.
_NOT_LOOKED_UP = -2


class Scorer(Protocol):
    """A deterministic model over lattice token ids, with natural-log costs and states in [0, 2**31).

    It never sees epsilon. An infinite cost forbids the token, or the ending.
    """

    start: int

    def advance(self, states: Ints, tokens: Ints) -> tuple[Floats, Ints]: ...

    def finish(self, states: Ints) -> Floats: ...


class NgramScorer:
    """An n-gram model over a symbol table. A token that it lacks counts as <unk>, or else is forbidden."""

    def __init__(self, model: Model, symbols: Sequence[str]) -> None:
        self.model = model
        self.start = model.start
        self._symbols, self._unknown = symbols, model.ids([UNKNOWN])[0]
        self._ids = np.full(len(symbols), _NOT_LOOKED_UP, dtype=np.int32)

    def advance(self, states: Ints, tokens: Ints) -> tuple[Floats, Ints]:
        if len(new := np.unique(tokens[self._ids[tokens] == _NOT_LOOKED_UP])):
            found = self.model.ids([self._symbols[token] for token in new.tolist()])
            self._ids[new] = np.where(found < 0, self._unknown, found)
        ids = self._ids[tokens]
        costs, following = self._costs(states, np.where(ids < 0, self.model.end, ids))
        return np.where(ids < 0, np.inf, costs), following

    def finish(self, states: Ints) -> Floats:
        return self._costs(states, np.full(len(states), self.model.end))[0]

    def _costs(self, states: Ints, ids: Ints) -> tuple[Floats, Ints]:
        log10, following = self.model.advance(states.astype(np.int64), ids)
        return -math.log(10) * log10.astype(np.float64), following


def rescore(lattices: Lattices, new: Scorer, lm_weight: float, beam: float, max_histories: int) -> Lattices:
    """Add the costs of `new` to the graph costs of lattices that hold no language model.

    A first sweep keeps one history per state and estimates how far behind the best path each state and
    arc lies. A second keeps up to `max_histories` per state, while that estimate plus a history's own
    lag is within the beam; the result is then pruned to `beam`. Histories are dropped and never merged,
    so every path that remains has its exact cost, and with wide limits every path remains.
    """
    if max_histories < 1 or beam < 0:
        raise ValueError("Rescoring needs at least one history and a beam that is not negative.")
    return Lattices.concatenate(
        _pruned(_expanded(batch, new, lm_weight, beam + LOOK_AHEAD_MARGIN, max_histories), lm_weight, beam)
        for batch in lattices.batches(EXPANDED_ARCS // max_histories)
    )


def _within(slack: Floats, beam: float) -> Bools:
    return np.isfinite(slack) & (slack <= beam + ROUNDING)


def _pruned(batch: Batch, lm_weight: float, beam: float) -> Lattices:
    arcs, _, endings = batch.slacks(*batch.costs(lm_weight))
    return Lattices.of(batch.trimmed(_within(arcs, beam), _within(endings, beam)))


def _advance(scorer: Scorer, histories: Ints, tokens: Ints) -> tuple[Floats, Ints]:
    costs, following = np.zeros(len(tokens)), histories.copy()
    labelled = np.flatnonzero(tokens)
    if len(labelled):
        costs[labelled], following[labelled] = scorer.advance(histories[labelled], tokens[labelled])
    return costs, following


def _finish(scorer: Scorer, histories: Ints, finals: Floats) -> Floats:
    costs = finals.astype(np.float64)
    ending = np.flatnonzero(np.isfinite(finals))
    if len(ending):
        costs[ending] += scorer.finish(histories[ending])
    return costs


def _look_ahead(batch: Batch, scorer: Scorer, lm_weight: float) -> tuple[Floats, Floats]:
    """Estimate the slack of arcs and states, scoring each arc after the best history of its source state."""
    costs, finals = batch.costs(lm_weight)
    best = np.zeros(len(batch.depth))
    history = np.full(len(batch.depth), scorer.start, dtype=np.int64)
    for states, arcs, starts in batch.segments():
        added, following = _advance(scorer, history[batch.source[arcs]], batch.token[arcs])
        # Another history may allow a token that this one forbids, so infinite costs are capped.
        costs[arcs] += np.minimum(added, 1000)
        totals = best[batch.source[arcs]] + costs[arcs]
        winners = first_minima(totals, starts)
        best[states] = totals[winners]
        history[states] = np.where(np.isfinite(added), following, scorer.start)[winners]
    return batch.slacks(costs, np.minimum(_finish(scorer, history, finals), finals + 1000))[:2]


def _expanded(batch: Batch, scorer: Scorer, lm_weight: float, beam: float, max_histories: int) -> Batch:
    arc_slack, state_slack = _look_ahead(batch, scorer, lm_weight)
    costs, _ = batch.costs(lm_weight)
    # A node is a state with one history. Those of state s are first[s] : first[s] + count[s].
    size = batch.starts.stop
    first, count = np.arange(len(batch.depth)), (batch.depth == 0).astype(np.int64)
    best, history = np.zeros(size), np.full(size, scorer.start, dtype=np.int64)
    nodes = [np.arange(size)]
    none = np.empty(0, dtype=np.int32)
    made = [(none, none, none, np.empty(0, dtype=np.float32))]
    for states, level in batch.levels:
        arcs = level.start + np.flatnonzero(_within(arc_slack[level], beam))
        which, sources = spans(first[batch.source[arcs]], count[batch.source[arcs]])
        arcs = arcs[which]
        added, following = _advance(scorer, history[sources], batch.token[arcs])
        totals, targets = best[sources] + costs[arcs] + added, batch.target[arcs]

        leader = np.full(states.stop - states.start, np.finfo(np.float64).max)
        np.minimum.at(leader, targets - states.start, totals)
        live = np.flatnonzero(_within(totals - leader[targets - states.start] + state_slack[targets], beam))
        keys, node = np.unique(targets[live] << 31 | following[live], return_inverse=True)
        node_best = np.full(len(keys), np.inf)
        np.minimum.at(node_best, node, totals[live])
        kept = np.lexsort((node_best, keys >> 31))
        kept = kept[ranks(keys[kept] >> 31) < max_histories]

        if size + len(kept) > len(best):
            best, history = (np.pad(array, (0, size + len(kept))) for array in (best, history))
        fresh = slice(size, size + len(kept))
        best[fresh], history[fresh] = node_best[kept], keys[kept] & (2**31 - 1)
        nodes.append(keys[kept] >> 31)
        heads = np.flatnonzero(run_starts(nodes[-1]))
        first[nodes[-1][heads]], count[nodes[-1][heads]] = size + heads, np.diff(heads, append=len(kept))
        number = np.full(len(keys), -1, dtype=np.int32)
        number[kept] = np.arange(fresh.start, fresh.stop)
        size = fresh.stop

        order = np.argsort(number[node], kind="stable")[np.count_nonzero(number[node] < 0) :]
        live = live[order]
        graph = (batch.graph[arcs[live]] + added[live]).astype(np.float32)
        made.append((sources[live].astype(np.int32), number[node[order]], arcs[live].astype(np.int32), graph))

    state = np.concatenate(nodes)
    source, target, arc, graph = map(np.concatenate, zip(*made, strict=True))
    return Batch(
        batch.utterances,
        owner=batch.owner[state],
        depth=batch.depth[state],
        final_graph=_finish(scorer, history[:size], batch.final_graph[state]),
        final_acoustic=batch.final_acoustic[state],
        source=source,
        target=target,
        token=batch.token[arc],
        graph=graph,
        acoustic=batch.acoustic[arc],
    )

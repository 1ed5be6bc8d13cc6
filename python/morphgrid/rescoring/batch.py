"""Several lattices laid out by topological depth, so that one array operation advances them all."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from morphgrid.arrays import Bools, Floats, Ints, group_offsets, run_starts

STATE_FIELDS = ("depth", "final_graph", "final_acoustic")
ARC_FIELDS = ("token", "graph", "acoustic")


@dataclass(frozen=True, eq=False)
class Batch:
    """Several lattices, with states sorted by depth and arcs by target. Every arc leads to a greater depth.

    The states of depth 0 are the start states. All sorts are stable, so the order of one
    utterance's states and arcs, which breaks ties, does not depend on the other utterances.
    """

    utterances: tuple[str, ...]
    owner: Ints  # per state: its utterance's index
    depth: Ints
    final_graph: Floats  # infinite where a state is not final
    final_acoustic: Floats
    source: Ints
    target: Ints
    token: Ints
    graph: Floats
    acoustic: Floats

    def sorted_by(self, key: Ints) -> "Batch":
        """Renumber the states in the order of `key`, and sort the arcs by target."""
        states = np.argsort(key, kind="stable")
        number = np.empty_like(states)
        number[states] = np.arange(len(states))
        return self._taken(states, np.argsort(number[self.target], kind="stable"), number)

    def _taken(self, states: Ints, arcs: Ints, number: Ints) -> "Batch":
        return Batch(
            self.utterances,
            source=number[self.source[arcs]],
            target=number[self.target[arcs]],
            **{name: getattr(self, name)[states] for name in ("owner", *STATE_FIELDS)},
            **{name: getattr(self, name)[arcs] for name in ARC_FIELDS},
        )

    @cached_property
    def first_arc(self) -> Ints:
        """The arcs into state s are first_arc[s]:first_arc[s + 1]."""
        return group_offsets(self.target, len(self.depth))

    @cached_property
    def starts(self) -> slice:
        return slice(0, int(np.searchsorted(self.depth, 1)))

    @cached_property
    def levels(self) -> list[tuple[slice, slice]]:
        """For each depth after the start: its states, and the arcs into them."""
        lows = np.flatnonzero(run_starts(self.depth) & (self.depth > 0)).tolist()
        return [
            (slice(low, high), slice(int(self.first_arc[low]), int(self.first_arc[high])))
            for low, high in zip(lows, [*lows[1:], len(self.depth)], strict=False)
        ]

    def segments(self) -> Iterator[tuple[slice, slice, Ints]]:
        """Yield the `levels` of a trimmed batch, each with the offset of each state's first arc."""
        for states, arcs in self.levels:
            yield states, arcs, self.first_arc[states] - arcs.start

    def costs(self, lm_weight: float) -> tuple[Floats, Floats]:
        """Return graph + acoustic / lm_weight, of the arcs and of ending in each state."""
        return (
            self.graph + self.acoustic.astype(np.float64) / lm_weight,
            self.final_graph + self.final_acoustic.astype(np.float64) / lm_weight,
        )

    def forward(self, costs: Floats) -> Floats:
        """Return the least cost from the start to each state."""
        best = np.where(self.depth == 0, 0.0, np.inf)
        for _, arcs in self.levels:
            np.minimum.at(best, self.target[arcs], best[self.source[arcs]] + costs[arcs])
        return best

    def backward(self, costs: Floats, finals: Floats) -> Floats:
        """Return the least cost from each state to the end."""
        best = finals.astype(np.float64)
        for _, arcs in reversed(self.levels):
            np.minimum.at(best, self.source[arcs], best[self.target[arcs]] + costs[arcs])
        return best

    def slacks(self, costs: Floats, finals: Floats) -> tuple[Floats, Floats, Floats]:
        """Return the slack of each arc, state and final cost: its best path's cost above the best of all."""
        before, after = self.forward(costs), self.backward(costs, finals)
        best = np.zeros(len(self.utterances))
        best[self.owner[self.starts]] = np.nan_to_num(after[self.starts], posinf=0.0)
        before = before - best[self.owner]
        return before[self.source] + costs + after[self.target], before + after, before + finals

    def trimmed(self, arcs: Bools, finals: Bools) -> "Batch":
        """Keep only what lies on a whole path over the given arcs to one of the given final states."""
        through_arc, through_state, _ = self.slacks(np.where(arcs, 0, np.inf), np.where(finals, 0, np.inf))
        states = through_state == 0
        ended = replace(self, final_graph=np.where(finals, self.final_graph, np.inf))
        return ended._taken(np.flatnonzero(states), np.flatnonzero(through_arc == 0), np.cumsum(states) - 1)

    def closed(self) -> "Batch":
        """Turn final costs into epsilon arcs to one end state per utterance; these form the last level."""
        finals = np.flatnonzero(np.isfinite(self.final_graph))
        finals = finals[np.argsort(self.owner[finals], kind="stable")]
        owners, ends = np.unique(self.owner[finals], return_inverse=True)
        size = len(self.depth)
        return Batch(
            self.utterances,
            owner=np.concatenate([self.owner, owners]),
            depth=np.concatenate([self.depth, np.full(len(owners), self.depth.max(initial=0) + 1)]),
            final_graph=np.concatenate([np.full(size, np.inf), np.zeros(len(owners))]),
            final_acoustic=np.zeros(size + len(owners)),
            source=np.concatenate([self.source, finals]),
            target=np.concatenate([self.target, size + ends]),
            token=np.concatenate([self.token, np.zeros(len(finals), dtype=np.int32)]),
            graph=np.concatenate([self.graph, self.final_graph[finals]]),
            acoustic=np.concatenate([self.acoustic, self.final_acoustic[finals]]),
        )

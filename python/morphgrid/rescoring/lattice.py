"""All the lattices of a set as flat arrays, and Kaldi's text archives of them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from operator import methodcaller
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from morphgrid.array_files import load_arrays, save_arrays
from morphgrid.arrays import Floats, Ints, group_offsets, offsets, spans
from morphgrid.errors import UserError
from morphgrid.rescoring.batch import ARC_FIELDS, STATE_FIELDS, Batch

BATCH_ARCS = 1_000_000
DTYPES = {
    **dict.fromkeys(("state_counts", "arc_counts", "depth", "source", "target", "token"), np.int32),
    **dict.fromkeys(("final_graph", "final_acoustic", "graph", "acoustic"), np.float32),
}


@dataclass(frozen=True, eq=False)
class Lattices:
    """Acyclic lattices, one utterance after another. Costs are natural logs, the acoustic one unscaled.

    States are numbered within their utterance, in order of depth from the start state 0. Every state
    lies on a whole path, so an utterance without a path has no states.
    """

    utterances: tuple[str, ...]
    state_counts: Ints  # per utterance
    arc_counts: Ints
    depth: Ints  # per state
    final_graph: Floats  # infinite where a state is not final
    final_acoustic: Floats
    source: Ints  # per arc
    target: Ints
    token: Ints
    graph: Floats
    acoustic: Floats

    @classmethod
    def concatenate(cls, parts: Iterable["Lattices"]) -> "Lattices":
        parts = list(parts)
        utterances = tuple(utterance for part in parts for utterance in part.utterances)
        for utterance, count in Counter(utterances).most_common(1):
            if count > 1:
                raise UserError(f"Utterance {utterance} has {count} lattices. Give each utterance one.")
        arrays: dict[str, Any] = {
            name: np.concatenate([np.empty(0, dtype), *(getattr(part, name) for part in parts)])
            for name, dtype in DTYPES.items()
        }
        return cls(utterances, **arrays)

    @cached_property
    def used_tokens(self) -> list[int]:
        """The distinct tokens on the arcs, with epsilon."""
        used = np.zeros(self.token.max(initial=0) + 1, dtype=bool)
        used[self.token] = used[0] = True
        return list(np.flatnonzero(used).tolist())

    def save(self, path: Path) -> None:
        save_arrays(path, self.utterances, {name: getattr(self, name) for name in DTYPES})

    @classmethod
    def load(cls, path: Path) -> "Lattices":
        utterances, arrays = load_arrays(path)
        return cls(tuple(utterances), **arrays)

    @classmethod
    def of(cls, batch: Batch) -> "Lattices":
        """Return the lattices of a trimmed batch."""
        batch = batch.sorted_by(batch.owner)
        first = group_offsets(batch.owner, len(batch.utterances))
        owner = batch.owner[batch.target]
        arrays: dict[str, Any] = {name: getattr(batch, name) for name in (*STATE_FIELDS, *ARC_FIELDS)} | {
            "state_counts": np.diff(first),
            "arc_counts": np.bincount(owner, minlength=len(batch.utterances)),
            "source": batch.source - first[owner],
            "target": batch.target - first[owner],
        }
        return cls(batch.utterances, **{name: array.astype(DTYPES[name]) for name, array in arrays.items()})

    def batches(self, max_arcs: int = BATCH_ARCS, max_utterances: int = 1000) -> Iterator[Batch]:
        """Yield batches of consecutive utterances, as many as the limits allow and at least one."""
        first_state, first_arc = offsets(self.state_counts), offsets(self.arc_counts)
        low = 0
        while low < len(self.utterances):
            fitting = np.searchsorted(first_arc, first_arc[low] + min(max_arcs, BATCH_ARCS), "right") - 1
            high = max(low + 1, min(int(fitting), low + max_utterances))
            states, arcs = slice(first_state[low], first_state[high]), slice(first_arc[low], first_arc[high])
            shift = np.repeat(first_state[low:high] - first_state[low], self.arc_counts[low:high])
            batch = Batch(
                self.utterances[low:high],
                owner=np.repeat(np.arange(high - low), self.state_counts[low:high]),
                source=self.source[arcs] + shift,
                target=self.target[arcs] + shift,
                **{name: getattr(self, name)[states] for name in STATE_FIELDS},
                **{name: getattr(self, name)[arcs] for name in ARC_FIELDS},
            )
            yield batch.sorted_by(batch.depth)
            low = high


def read_lattices(lines: Iterable[str] | Iterable[bytes]) -> Lattices:
    """Read a text archive of CompactLattices (`ark,t:`). Alignments are ignored."""
    stripped = map(methodcaller("strip"), lines)
    parts: list[Lattices] = []
    pending: list[Lattices] = []
    size = 0
    for key in filter(None, stripped):
        body = takewhile(bool, stripped)
        if isinstance(key, bytes):
            pending.append(_parse(key.decode("utf-8", "replace"), b"\n".join(body)))
        else:
            pending.append(_parse(key, "\n".join(body).encode("utf-8")))
        size += len(pending[-1].token)
        if size >= BATCH_ARCS:
            parts += _put_in_order(pending)
            pending, size = [], 0
    return Lattices.concatenate(parts + _put_in_order(pending))


def _parse(utterance: str, text: bytes) -> Lattices:
    """Parse one lattice, leaving it unsorted: the start state gets depth 0, and all others depth 1."""
    fault = UserError(
        f"The lattice of {utterance[:60]!r} is not a CompactLattice in text form. "
        "Convert the archive with `lattice-copy ark:IN ark,t:OUT`."
    )
    # Each line becomes 1 number (state), 3 (source, target, token), or 3 more (graph, acoustic,
    # first frame of the alignment), and then NaN.
    text = re.sub(rb"_[0-9_]*", b"", text + b"\n" if text else b"").replace(b",\n", b",0\n")
    try:
        numbers = np.fromstring(text.replace(b",", b" ").replace(b"\n", b" nan "), sep=" ")
    except ValueError:
        raise fault from None
    ends = np.flatnonzero(np.isnan(numbers))
    sizes = np.diff(ends, prepend=-1) - 1
    weighted = sizes > 3
    known = np.isin(sizes, (1, 3, 4, 6)).all() and text.count(b",") == 2 * weighted.sum()
    if not known or len(utterance.split()) > 1:
        raise fault
    graph, acoustic = (np.where(weighted, numbers.take(ends - back, mode="clip"), 0) for back in (3, 2))
    is_arc = sizes % 3 == 0
    source, target, token = (numbers[(ends - sizes)[is_arc] + field].astype(np.int32) for field in range(3))
    finals = numbers[(ends - sizes)[~is_arc]].astype(np.int32)
    states = np.arange(max(ids.max(initial=-1) for ids in (source, target, finals)) + 1)
    final_graph, final_acoustic = np.full(len(states), np.inf), np.zeros(len(states))
    final_graph[finals], final_acoustic[finals] = graph[~is_arc], acoustic[~is_arc]
    depth = (states != numbers[:1]).astype(np.int32)
    counts = np.array([len(states)]), np.array([len(token)])
    arcs = source, target, token, graph[is_arc], acoustic[is_arc]
    return Lattices((utterance,), *counts, depth, final_graph, final_acoustic, *arcs)


def _put_in_order(parsed: list[Lattices]) -> list[Lattices]:
    parts = []
    for written in Lattices.concatenate(parsed).batches():
        depth = np.where(written.depth == 0, 0, _longest_paths(written) + 1)
        batch = replace(written, depth=depth).sorted_by(depth)
        arcs = np.isfinite(batch.graph + batch.acoustic) & (batch.depth[batch.target] > 0)
        parts.append(Lattices.of(batch.trimmed(arcs, np.isfinite(batch.final_graph + batch.final_acoustic))))
    return parts


def _longest_paths(batch: Batch) -> NDArray[np.int64]:
    """Return the length of the longest path into each state, by Kahn's algorithm."""
    targets = batch.target[np.argsort(batch.source, kind="stable")]
    first = group_offsets(batch.source, len(batch.depth))
    waiting = np.diff(batch.first_arc)
    lengths = np.zeros(len(waiting), dtype=np.int64)
    ready, length = np.flatnonzero(waiting == 0), 0
    while len(ready):
        lengths[ready] = length
        reached = targets[spans(first[ready], first[ready + 1] - first[ready])[1]]
        np.subtract.at(waiting, reached, 1)
        ready, length = np.unique(reached[waiting[reached] == 0]), length + 1
    if waiting.any():
        utterance = batch.utterances[batch.owner[waiting.argmax()]]
        raise UserError(f"The lattice of {utterance} has a cycle. Give lattices as a decoder writes them.")
    return lengths

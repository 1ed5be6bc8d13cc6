"""Scoring many token sequences with a causal Transformer, which reads each shared prefix only once.

The distinct prefixes are the nodes of a tree, and run as one sequence. A node's position is its depth, and it
attends to itself and its ancestors, so it gets the same state as in a sequence of its own.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor

MAX_NODES = 768
"""Attention costs the square of a tree's nodes, so a long list is split into several trees."""
_MAX_LOGITS_ROWS = 128


@dataclass
class Tree:
    """Nodes in depth-first order. An edge is a token that follows a node, and is scored."""

    tokens: list[int] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    """A root's parent is -1."""
    edges: dict[tuple[int, int], int] = field(default_factory=dict)
    """The number of each (node, next token)."""
    paths: dict[int, list[int]] = field(default_factory=dict)
    """The edges of each sequence in this tree, by the sequence's number."""

    def mask(self) -> Tensor:
        """Return a square of booleans that says whether the row's node attends to the column's."""
        seen = np.eye(len(self.tokens), dtype=bool)
        for node, parent in enumerate(self.parents):
            if parent >= 0:
                seen[node, :node] = seen[parent, :node]
        return torch.from_numpy(seen)

    def bias(self, dtype: torch.dtype) -> Tensor:
        """Return the mask as transformers takes it: (1, 1, nodes, nodes), to be added to attention scores."""
        size = len(self.tokens)
        return torch.zeros(1, 1, size, size, dtype=dtype).masked_fill_(~self.mask(), torch.finfo(dtype).min)


def trees(sequences: Sequence[Sequence[int]], given: int = 1, max_nodes: int = MAX_NODES) -> Iterator[Tree]:
    """Yield trees that together hold each sequence once. Only a lone sequence may exceed `max_nodes`.

    The first `given` tokens of a sequence, at least one, are read but not scored. Its last is only scored.
    """
    tree, path = Tree(), list[int]()
    for number in sorted(range(len(sequences)), key=lambda number: tuple(sequences[number])):
        sequence, shared = sequences[number], 0
        read = len(sequence) - 1
        while shared < min(len(path), read) and tree.tokens[path[shared]] == sequence[shared]:
            shared += 1
        if tree.tokens and shared < read and len(tree.tokens) + read - shared > max_nodes:
            yield tree
            tree, shared = Tree(), 0
        del path[shared:]
        for position in range(shared, read):
            tree.parents.append(path[-1] if path else -1)
            path.append(len(tree.tokens))
            tree.tokens.append(sequence[position])
            tree.positions.append(position)
        steps = zip(path[given - 1 :], sequence[given:], strict=True)
        tree.paths[number] = [tree.edges.setdefault(step, len(tree.edges)) for step in steps]
    if tree.paths:
        yield tree


@torch.inference_mode()
def path_sums(
    sequences: Sequence[Sequence[int]],
    edge_scores: Callable[[Tree], Tensor],
    given: int = 1,
    max_nodes: int = MAX_NODES,
) -> list[float]:
    """Return each sequence's total, given a function that scores the edges of a tree in their order."""
    totals = [0.0] * len(sequences)
    for tree in trees(sequences, given, max_nodes):
        if tree.edges:
            scores = edge_scores(tree).cpu().double().numpy()
            for number, edges in tree.paths.items():
                totals[number] = float(scores[edges].sum())
    return totals


def log_probabilities(
    sequences: Sequence[Sequence[int]],
    states: Callable[[Tree], Tensor],
    logits: Callable[[Tensor], Tensor],
    given: int = 1,
    max_nodes: int = MAX_NODES,
) -> list[float]:
    """Return the natural log probability of each sequence's tokens after the first `given`.

    `states` gives a row for each node of a tree. `logits` turns rows into scores of the next token, and gets
    only a few at a time, since a vocabulary may be large.
    """

    def edge_scores(tree: Tree) -> Tensor:
        rows, scores = states(tree), torch.zeros(len(tree.edges))
        nodes, following = torch.tensor(list(tree.edges)).T
        for block in nodes.unique().split(_MAX_LOGITS_ROWS):
            in_block = (nodes >= block[0]) & (nodes <= block[-1])
            table = logits(rows[block]).float().log_softmax(-1)
            scores[in_block] = table[torch.searchsorted(block, nodes[in_block]), following[in_block]].cpu()
        return scores

    return path_sums(sequences, edge_scores, given, max_nodes)

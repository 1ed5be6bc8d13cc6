"""The probabilities that a trained Transformer gives to a text, and to a list of hypotheses."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from morphgrid.arrays import Floats, Ints
from morphgrid.neural import compute
from morphgrid.neural.network import ROUND
from morphgrid.neural.prefix_tree import Tree, path_sums
from morphgrid.neural_lm.long_sentences import scored_in_pieces
from morphgrid.neural_lm.network import Change, Layout, Transformer
from morphgrid.neural_lm.rows import PADDING, pack
from morphgrid.neural_lm.text import Text
from morphgrid.neural_lm.vocabulary import BOUNDARY

PART_TOKENS = 1024
"""Rows are taken in parts of about this size, each by one core."""
_TREE_NODES = 256


def row_scores(network: Transformer, rows: Ints, drop: Change | None = None) -> Tensor:
    """Return the log probability of each target of packed rows, or 0 for padding. `drop` is for training."""
    tokens, positions, targets = torch.from_numpy(rows).to(compute.device()).unbind(1)
    steps = torch.arange(tokens.shape[1], device=tokens.device)
    distances = steps[:, None] - steps
    follows = (positions > 0).view(-1, 1).to(network.embedding.dtype)
    layout = Layout(distances.where(distances <= positions[..., None], -1), lambda x: x.roll(1, 0) * follows)
    states, targets = network(tokens, layout, drop or (lambda x: x)), targets.flatten()
    return network.log_probabilities(states, targets.clamp(min=0), exact=not drop) * (targets != PADDING)


def text_scores(network: Transformer, text: Text, cores: compute.Cores = 1) -> Floats:
    """Return the natural log probability of each token of a text, and of the end after each sentence."""
    found, step = [], max(1, PART_TOKENS // network.context)
    score = torch.inference_mode()(partial(row_scores, network))
    for chunk in text.chunks():
        rows, places = pack(chunk, network.context)
        parts = (rows[first : first + step] for first in range(0, len(rows), step))
        scores = torch.cat(list(compute.in_order(score, parts, cores))).cpu().numpy()
        found.append(np.zeros(len(chunk.tokens) + len(chunk)))
        found[-1][places[places != PADDING]] = scores[places.ravel() != PADDING]
    return np.concatenate(found)


def list_scores(network: Transformer, sentences: Sequence[Sequence[int]]) -> list[float]:
    """Return the natural log probability of each sentence of tokens, with its end."""
    score = partial(path_sums, edge_scores=partial(_edge_scores, network), max_nodes=_TREE_NODES)
    return scored_in_pieces([[*sentence, BOUNDARY] for sentence in sentences], BOUNDARY, score)


def _edge_scores(network: Transformer, tree: Tree) -> Tensor:
    device, extra = compute.device(), -len(tree.tokens) % ROUND
    tokens, positions, parents = (
        torch.tensor(values + [filler] * extra, device=device)
        for values, filler in ((tree.tokens, BOUNDARY), (tree.positions, 0), (tree.parents, -1))
    )
    seen = functional.pad(tree.mask(), (0, extra, 0, extra)).fill_diagonal_(True).to(device)
    distances = (positions[:, None] - positions).where(seen, -1)
    states = network(tokens, Layout(distances[None], lambda x: x[parents] * (parents >= 0)[:, None]))
    nodes, following = torch.tensor(list(tree.edges), device=device).T.contiguous()
    return network.log_probabilities(states[nodes], following)

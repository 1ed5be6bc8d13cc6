import random

import pytest
import torch

from morphgrid.neural.prefix_tree import log_probabilities, trees

TOKENS, WIDTH = 4, 8


class Attention:
    """Two layers of attention with random weights, in which every earlier token and its position matter."""

    def __init__(self):
        generator = torch.Generator().manual_seed(0)
        self.tokens, self.positions = torch.randn(2, 16, WIDTH, generator=generator)
        self.head = torch.randn(WIDTH, TOKENS, generator=generator)

    def states(self, tokens, positions, **mask):
        x = (self.tokens[tokens] + self.positions[positions])[None, None]
        for _ in range(2):
            x = x + torch.nn.functional.scaled_dot_product_attention(x / 4, x, x, **mask).tanh()
        return x[0, 0]

    def alone(self, sequence, given):
        table = (self.states(sequence, list(range(len(sequence))), is_causal=True) @ self.head).log_softmax(
            -1
        )
        return sum(table[at - 1, sequence[at]].item() for at in range(given, len(sequence)))


def random_list(seed, size, given=1):
    chance = random.Random(seed)
    return [chance.choices(range(TOKENS), k=chance.randint(given, 12)) for _ in range(size)]


@pytest.mark.parametrize("seed", range(12))
def test_a_tree_scores_as_its_sequences_do_one_by_one(seed):
    model, given, max_nodes = Attention(), 1 + seed % 3, (1, 20, 150, 1000)[seed % 4]
    sequences = random_list(seed, 60, given)
    sequences += [sequences[0], sequences[1][: given + 1]]

    def states(tree):
        mask = tree.mask() if seed % 2 else tree.bias(torch.float32)
        return model.states(tree.tokens, tree.positions, attn_mask=mask)

    scores = log_probabilities(sequences, states, lambda rows: rows @ model.head, given, max_nodes)
    assert scores == pytest.approx([model.alone(sequence, given) for sequence in sequences], abs=1e-3)


def test_each_prefix_is_read_once():
    sequences = random_list(0, 100)
    [tree] = trees(sequences, max_nodes=10_000)
    assert len(tree.tokens) == len({tuple(s[:end]) for s in sequences for end in range(1, len(s))})


def test_a_long_list_is_split_into_small_trees():
    found = list(trees(random_list(0, 1000), max_nodes=50))
    assert max(len(tree.tokens) for tree in found) <= 50
    assert sorted(number for tree in found for number in tree.paths) == list(range(1000))
    assert list(trees([])) == []

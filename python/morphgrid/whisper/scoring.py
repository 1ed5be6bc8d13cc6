"""The cost that Whisper gives to hypotheses in our form: small letters, and no punctuation."""

from collections.abc import Sequence
from functools import cache

import torch

from morphgrid.neural.prefix_tree import Tree, log_probabilities
from morphgrid.whisper.decoder import Decoder, Nodes
from morphgrid.whisper.encoder import Encoded
from morphgrid.whisper.histories import END, shared_steps

_ROUND = 32
"""A tree is padded to a multiple of this, since the CPU's kernels are compiled and kept for each size."""


class Scorer:
    """`prompt` is text that Whisper takes for what was said before, and whose style it follows."""

    def __init__(self, decoder: Decoder, prompt: str, history: int) -> None:
        self._decoder, self._history = decoder, history
        self._tokens = cache(self._tokens_of)
        before = [token for word in prompt.split() for token in self._tokens(word)]
        self._given = (*([decoder.special["startofprev"], *before] if before else []), *decoder.opening)

    def _tokens_of(self, word: str) -> list[int]:
        tokenizer = self._decoder.tokenizer
        return (
            [self._decoder.end] if word == END else tokenizer.encode(f" {word}", add_special_tokens=False).ids
        )

    @torch.inference_mode()
    def costs(self, window: Encoded, hypotheses: Sequence[Sequence[str]]) -> list[float]:
        """Return each hypothesis's negative log probability. The likeliest should come first."""
        heard, (steps, paths) = self._decoder.hear(window), shared_steps(hypotheses, self._history)
        sequences = [self._given]
        for step in steps:
            sequences.append((*sequences[step.previous + 1], *self._tokens(step.word)))

        def states(tree: Tree) -> torch.Tensor:
            padding = [0] * (-len(tree.tokens) % _ROUND)
            mask = torch.eye(len(tree.tokens) + len(padding), dtype=torch.bool)
            mask[: len(tree.tokens), : len(tree.tokens)] = tree.mask()
            return self._decoder.states([Nodes(heard, tree.tokens + padding, tree.positions + padding, mask)])

        totals = log_probabilities(sequences, states, self._decoder.logits, len(self._given))
        costs = [totals[step.previous + 1] - total for step, total in zip(steps, totals[1:], strict=True)]
        return [sum(costs[step] for step in path) for path in paths]

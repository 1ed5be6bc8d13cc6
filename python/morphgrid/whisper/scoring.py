"""The cost that Whisper gives to hypotheses, which have no punctuation and no capital but the first."""

from collections.abc import Sequence
from functools import cache

import torch

from morphgrid.languages.base import Language
from morphgrid.neural.prefix_tree import Tree, log_probabilities
from morphgrid.whisper.decoder import Decoder, Nodes
from morphgrid.whisper.histories import END, shared_steps
from morphgrid.whisper.windows import Window

_ROUND = 32
"""A tree is padded to a multiple of this, since the CPU's kernels are compiled and kept for each size."""


class Scorer:
    def __init__(self, decoder: Decoder, language: Language, history: int) -> None:
        self._decoder, self._language, self._history = decoder, language, history
        self._tokens, self._given = cache(self._tokens_of), tuple(decoder.opening)

    def _tokens_of(self, word: str, is_first: bool) -> list[int]:
        if word == END:
            return [self._decoder.end]
        if is_first and word[0].title() != word[0]:  # Georgian has capitals, but begins nothing with one.
            word = self._language.upper(word[0]) + word[1:]
        tokens: list[int] = self._decoder.tokenizer.encode(f" {word}", add_special_tokens=False).ids
        return tokens

    @torch.inference_mode()
    def costs(self, window: Window, hypotheses: Sequence[Sequence[str]]) -> list[float]:
        """Return each hypothesis's negative log probability. The likeliest should come first."""
        audio, (steps, paths) = self._decoder.audio_memory(window), shared_steps(hypotheses, self._history)
        sequences = [self._given]
        for step in steps:
            sequences.append((*sequences[step.previous + 1], *self._tokens(step.word, step.previous < 0)))

        def states(tree: Tree) -> torch.Tensor:
            padding = [0] * (-len(tree.tokens) % _ROUND)
            mask = torch.eye(len(tree.tokens) + len(padding), dtype=torch.bool)
            mask[: len(tree.tokens), : len(tree.tokens)] = tree.mask()
            return self._decoder.states([Nodes(audio, tree.tokens + padding, tree.positions + padding, mask)])

        totals = log_probabilities(sequences, states, self._decoder.logits, len(self._given))
        costs = [totals[step.previous + 1] - total for step, total in zip(steps, totals[1:], strict=True)]
        return [sum(costs[step] for step in path) for path in paths]

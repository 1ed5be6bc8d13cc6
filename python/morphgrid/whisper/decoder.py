"""Whisper's decoder, run on a tree of tokens. All nodes share one copy of the audio's keys and values."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from morphgrid.neural import compute
from morphgrid.neural.encoders import load_model
from morphgrid.whisper.layers import Attention, FeedForward, Linear, Memory, Norm
from morphgrid.whisper.model_folder import special_tokens
from morphgrid.whisper.windows import Window


class Past:
    """The keys and values of a tree's nodes so far, for a tree that grows to `most` nodes."""

    def __init__(self, most: int) -> None:
        self._most, self._layers = most, dict[int, Tensor]()

    def extended(self, layer: int, keys: Tensor, values: Tensor, total: int) -> Tensor:
        """Store a layer's keys and values of the last of `total` nodes, and return those of all."""
        heads, new, width = keys.shape
        if layer not in self._layers:
            self._layers[layer] = torch.empty(2, heads, self._most, width, device=keys.device)
        stored = self._layers[layer][:, :, :total]
        stored[0, :, total - new :], stored[1, :, total - new :] = keys, values
        return stored


class Nodes(NamedTuple):
    """New nodes of one window's tree."""

    audio: Sequence[Memory]
    tokens: Sequence[int]
    positions: Sequence[int]
    mask: Tensor
    """Which nodes each attends to: those of the past, then the new ones."""
    past: Past | None = None

    def read(self, layer: int, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        """Return what each head's queries take from the tree."""
        if self.past:
            keys, values = self.past.extended(layer, keys, values, self.mask.shape[1])
        queries, keys, values = (part[None].float() for part in (queries, keys, values))
        mask = self.mask.to(queries.device)
        return functional.scaled_dot_product_attention(queries, keys, values, mask, scale=1)[0]


class Decoder:
    """The decoder. `opening` has the prompt tokens that precede every hypothesis."""

    def __init__(self, folder: Path, opening: Sequence[int]) -> None:
        import transformers

        self.opening, self.end = opening, special_tokens(folder)["endoftext"]
        """The end-of-text token. All text tokens have lower numbers."""
        whole = load_model(folder, "AutoModelForSpeechSeq2Seq")
        self.generation, model = whole.generation_config, whole.model.decoder
        tokenizer = transformers.WhisperTokenizer.from_pretrained(folder, local_files_only=True)
        self.tokenizer = tokenizer.backend_tokenizer
        self._tokens, self._positions = model.embed_tokens.weight, model.embed_positions.weight.float()
        self.longest = len(self._positions)
        """The most tokens that the model was trained on. Later ones all get the last position."""
        self._layers = [
            (
                Attention(layer.self_attn, layer.self_attn_layer_norm),
                Attention(layer.encoder_attn, layer.encoder_attn_layer_norm),
                FeedForward(layer),
            )
            for layer in model.layers
        ]
        self._norm, self._output = Norm(model.layer_norm), Linear(whole.proj_out)

    def audio_memory(self, window: Window) -> list[Memory]:
        """Return each layer's keys and values of a window."""
        rows = torch.from_numpy(window.rows).to(compute.device(), compute.precision())
        return [to_audio.memory(rows) for _, to_audio, _ in self._layers]

    def states(self, trees: Sequence[Nodes]) -> Tensor:
        """Return a row for each new node of each tree. Several trees share one reading of the weights."""
        tokens = torch.tensor([token for tree in trees for token in tree.tokens])
        positions = torch.tensor([min(at, self.longest - 1) for tree in trees for at in tree.positions])
        rows, sizes = self._tokens[tokens] + self._positions[positions], [len(tree.tokens) for tree in trees]
        for layer, (to_text, to_audio, feed_forward) in enumerate(self._layers):
            normalised = to_text.norm(rows).to(compute.precision())
            parts = to_text.queries(normalised), *to_text.keys_and_values(normalised)
            by_tree = zip(trees, *(torch.split(part, sizes, 1) for part in parts), strict=True)
            rows += to_text.output(torch.cat([tree.read(layer, *heads) for tree, *heads in by_tree], 1))
            queries = zip(trees, torch.split(to_audio.queries(to_audio.norm(rows)), sizes, 1), strict=True)
            rows += to_audio.output(torch.cat([tree.audio[layer].read(part) for tree, part in queries], 1))
            rows += feed_forward(rows)
        return self._norm(rows)

    def logits(self, rows: Tensor) -> Tensor:
        """Return the score of each next token after each row of `states`."""
        return self._output(rows).float()

"""The arithmetic that Whisper's encoder and decoder share, on the weights that transformers loaded.

The layers' own `forward` would copy the audio's keys for each hypothesis, and takes twice as long on a CPU.
States are rows of 32-bit numbers, and only the products are in the model's precision.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

_FEW_ROWS = 32


class Linear:
    """A frozen linear layer."""

    def __init__(self, layer: Any) -> None:
        self._weight, self._bias = layer.weight, layer.bias
        self._packed = self._weight.is_cpu and self._weight.dtype == torch.bfloat16
        if self._packed:  # Otherwise each call lays the weights out anew, which is half of a search's time.
            self._weight = torch.ops.mkldnn._reorder_linear_weight(self._weight, _FEW_ROWS)

    def __call__(self, rows: Tensor) -> Tensor:
        rows = rows.to(self._weight.dtype)
        if not self._packed:
            return functional.linear(rows, self._weight, self._bias)
        result: Tensor = torch.ops.mkldnn._linear_pointwise(rows, self._weight, self._bias, "none", [], "")
        return result


class Norm:
    """A frozen layer normalisation."""

    def __init__(self, layer: Any) -> None:
        self._arguments = layer.normalized_shape, layer.weight.float(), layer.bias.float(), layer.eps

    def __call__(self, rows: Tensor) -> Tensor:
        return functional.layer_norm(rows, *self._arguments)


class Memory(NamedTuple):
    """The keys and values that attention reads."""

    keys: Tensor
    """Heads × a head's width × rows."""
    values: Tensor
    """Heads × rows × a head's width."""

    def read(self, queries: Tensor) -> Tensor:
        """Return what each head's queries take from the whole memory."""
        queries = queries.contiguous()
        if queries.shape[1] <= _FEW_ROWS or queries.is_cuda:
            return (queries @ self.keys).softmax(-1) @ self.values
        heads = zip(queries, *self, strict=True)  # One head's scores stay in the processor's cache.
        return torch.stack([(query @ keys).softmax(-1) @ values for query, keys, values in heads])


class Attention:
    """An attention block, with the normalisation before it."""

    def __init__(self, block: Any, norm: Any) -> None:
        self.norm, self._heads, self._scaling = Norm(norm), block.num_heads, block.scaling
        self._query, self._key, self._value = map(Linear, (block.q_proj, block.k_proj, block.v_proj))
        self._out = Linear(block.out_proj)

    def queries(self, rows: Tensor) -> Tensor:
        """Return each head's scaled queries."""
        return self._by_head(self._query(rows) * self._scaling)

    def keys_and_values(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """Return both as heads × rows × a head's width."""
        return self._by_head(self._key(rows)), self._by_head(self._value(rows))

    def memory(self, rows: Tensor) -> Memory:
        """Return the keys and values of the rows, laid out as is quickest to read."""
        keys, values = self.keys_and_values(rows)
        return Memory(keys.contiguous().mT, values.mT.contiguous().mT)

    def output(self, heads: Tensor) -> Tensor:
        """Join the heads' results."""
        return self._out(heads.transpose(0, 1).flatten(1))

    def _by_head(self, rows: Tensor) -> Tensor:
        return rows.view(len(rows), self._heads, -1).transpose(0, 1)


class FeedForward:
    """A layer's last block, with the normalisation before it."""

    def __init__(self, layer: Any) -> None:
        self._norm, self._activation = Norm(layer.final_layer_norm), layer.activation_fn
        self._wide, self._narrow = Linear(layer.fc1), Linear(layer.fc2)

    def __call__(self, rows: Tensor) -> Tensor:
        return self._narrow(self._activation(self._wide(self._norm(rows))))

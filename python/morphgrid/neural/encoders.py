"""Frozen pretrained encoders: samples at 16 kHz in, one frame for each 20 ms out."""

import math
from collections.abc import Callable, Sequence
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from morphgrid.errors import UserError
from morphgrid.neural import compute
from morphgrid.neural.pretrained import (
    HOP,
    SAMPLE_RATE,
    extractor_config,
    read_config,
    weight_files,
)

_WINDOW, _MARGIN = 1400, 150
"""The longest window, and the context on either side of it, in frames. Whisper takes at most 1,500."""
_ROUND = 32
"""Lengths are padded to a multiple of this, since the CPU's kernels are compiled and kept for each length."""

Samples = NDArray[np.float32]


def load_model(folder: Path, auto_class: str = "AutoModel", dtype: torch.dtype | None = None) -> Any:
    """Return a frozen model, on the device and in its precision. No code from its folder is run."""
    import transformers

    weight_files(folder)
    kind = read_config(folder).get("model_type")
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    model, report = getattr(transformers, auto_class).from_pretrained(
        folder,
        use_safetensors=True,
        trust_remote_code=False,
        local_files_only=True,
        # A model's own settings could name a kernel, which is code from the hub.
        attn_implementation="sdpa" if kind in ("whisper", "wav2vec2", "hubert") else "eager",
        dtype=dtype or compute.precision(),
        output_loading_info=True,
    )
    if missing := sorted(key for key in report["missing_keys"] if "masked_spec_embed" not in key):
        raise UserError(f"The model in {folder} lacks {len(missing)} of its weights, such as {missing[0]}.")
    for part in model.modules():
        if hasattr(part, "cached_sequence_length"):
            part.forward = partial(_on_a_copy, part)
    return model.to(compute.device()).eval().requires_grad_(False)


def _on_a_copy(module: torch.nn.Module, x: torch.Tensor) -> Any:
    """Run a Conformer's rotary embedding, whose cache of the last length would mix up the threads."""
    return type(module).forward(copy(module), x)


def in_windows(function: Callable[[Samples], torch.Tensor], samples: Samples) -> torch.Tensor:
    """Return a frame for each `HOP` samples of a recording of any length.

    `function` is given overlapping windows of at most 28 s, and must return at least that many frames.
    """
    total = math.ceil(len(samples) / HOP)
    count = 1 if total <= _WINDOW else math.ceil(total / (_WINDOW - 2 * _MARGIN))
    parts = []
    for number in range(count):
        start, end = total * number // count, total * (number + 1) // count
        first = max(0, start - _MARGIN)
        parts.append(function(samples[first * HOP : (end + _MARGIN) * HOP])[start - first : end - first])
    return torch.cat(parts)


def padded(samples: Samples, least: int = 0) -> Samples:
    """Return the samples with at least `least` zeros appended, up to a multiple of `_ROUND` frames."""
    return np.pad(samples, (0, least + -(len(samples) + least) % (_ROUND * HOP)))


def normalizer(folder: Path) -> Callable[[Samples], Samples]:
    """Return what the feature extractor of a model of the wav2vec 2.0 family does to samples."""
    if not extractor_config(folder).get("do_normalize", True):
        return lambda samples: samples
    return lambda samples: (samples - samples.mean()) / np.sqrt(samples.var() + 1e-7)


class Encoder:
    """The outputs of some `layers` of a model, counted from 1, each normalised and then concatenated."""

    def __init__(self, folder: Path, layers: Sequence[int]) -> None:
        import transformers

        model = load_model(folder)
        self._whisper = model.config.model_type == "whisper"
        self._model = model.encoder if self._whisper else model
        self._layers = layers
        if self._whisper:
            self._mel = transformers.WhisperFeatureExtractor(feature_size=model.config.num_mel_bins)  # type: ignore[no-untyped-call]
        else:
            self._normalize = normalizer(folder)
            # One more is kept, since some models normalise the output of whichever layer is last.
            del model.encoder.layers[max(layers) + 1 :]

    def __call__(self, samples: Samples) -> NDArray[np.float16]:
        with torch.inference_mode():
            return in_windows(self._window, samples).numpy()

    def _window(self, samples: Samples) -> torch.Tensor:
        states = self._whisper_states(samples) if self._whisper else self._wav2vec_states(samples)
        chosen = [states[layer][0].float() for layer in self._layers]
        return torch.cat([functional.layer_norm(x, x.shape[1:]).half() for x in chosen], dim=1).cpu()

    def _whisper_states(self, samples: Samples) -> Sequence[torch.Tensor]:
        """Return each layer's output. The speech is padded by about half a second, not to Whisper's 30 s."""
        model = self._model
        mel = self._mel(padded(samples, SAMPLE_RATE // 4), sampling_rate=SAMPLE_RATE, padding="longest")
        x = _on_device(mel["input_features"][0])
        x = functional.gelu(model.conv2(functional.gelu(model.conv1(x)))).transpose(1, 2).contiguous()
        states = [x + model.embed_positions.weight[: x.shape[1]]]
        for layer in model.layers[: max(self._layers)]:
            states.append(layer(states[-1], None))
        return states

    def _wav2vec_states(self, samples: Samples) -> Sequence[torch.Tensor]:
        x = _on_device(padded(self._normalize(samples), HOP))
        states: Sequence[torch.Tensor] = self._model(x, output_hidden_states=True).hidden_states
        return states


def _on_device(array: Samples) -> torch.Tensor:
    return torch.from_numpy(array)[None].to(compute.device(), compute.precision())

"""Running a CTC model of transformers on recordings."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch

from morphgrid.corpora.speech import audio
from morphgrid.ctc.labels import Columns
from morphgrid.ctc.posterior_files import log_posteriors
from morphgrid.matrices import Matrix
from morphgrid.neural import compute
from morphgrid.neural.encoders import HOP, SAMPLE_RATE, Samples, in_windows, load_model
from morphgrid.neural.pretrained import read_config


def posteriors(
    folder: Path, columns: Columns, recordings: Mapping[str, Path], cores: int = 1
) -> Iterator[tuple[str, Matrix]]:
    """Yield each recording's name and log posteriors, with a frame for each 20 ms, however long it is."""
    model = _load(folder)
    normalize = read_config(folder, "preprocessor_config.json").get("do_normalize", True)

    def window(samples: Samples) -> torch.Tensor:
        if normalize:
            samples = (samples - samples.mean()) / np.sqrt(samples.var() + 1e-7)
        # Padding the samples would change the words, so the frame that the convolutions lose is repeated.
        x = torch.from_numpy(np.pad(samples, (0, max(0, 2 * HOP - len(samples)))))
        logits = model(x[None].to(compute.device())).logits[0].float().cpu()
        return torch.cat([logits, logits[-1:], logits[-1:]])

    def recognise(name: str) -> tuple[str, Matrix]:
        with torch.inference_mode():
            logits = in_windows(window, audio.read(recordings[name], SAMPLE_RATE)).numpy()
        return name, columns.reordered(log_posteriors(logits, f"The model's output for {name}"))

    return compute.in_order(recognise, recordings, cores)


def _load(folder: Path) -> Any:
    """Return the model with its convolutions in float32, since bfloat16 there changes words."""
    model, precision = load_model(folder, "AutoModelForCTC", torch.float32), compute.precision()
    convolutions = model.base_model.feature_extractor
    for part in (*model.base_model.children(), model.lm_head):
        if part is not convolutions:
            part.to(precision)
    convolutions.register_forward_hook(lambda module, inputs, features: features.to(precision))
    return model

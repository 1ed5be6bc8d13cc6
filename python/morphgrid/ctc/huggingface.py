"""Running a Hugging Face CTC model on recordings."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import torch

from morphgrid.corpora.speech import audio
from morphgrid.ctc.labels import Columns
from morphgrid.ctc.posterior_files import log_posteriors
from morphgrid.files import own_lines
from morphgrid.matrices import Matrix
from morphgrid.neural import compute
from morphgrid.neural.encoders import Samples, in_windows, load_model, normalizer
from morphgrid.neural.pretrained import SAMPLE_RATE


def posteriors(
    folder: Path,
    columns: Columns,
    data: Path,
    cores: compute.Cores = 1,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Iterator[tuple[str, Matrix]]:
    """Yield the name and log posteriors of each recording of a data directory, however long it is."""
    recordings = dict(line.split(" ", 1) for line in own_lines(data / "wav.scp"))
    model, normalize = _load(folder), normalizer(folder)

    def window(samples: Samples) -> torch.Tensor:
        inputs = torch.from_numpy(normalize(samples))[None].to(compute.device())
        # Padding the samples would change the words, so the last frame is repeated to fill the length.
        logits = model(inputs).logits[0].float().cpu()
        return torch.cat([logits, logits[-1:], logits[-1:]])

    def recognise(name: str) -> tuple[str, Matrix]:
        with torch.inference_mode():
            logits = in_windows(window, audio.read(Path(recordings[name]), SAMPLE_RATE)).numpy()
        return name, columns.reordered(log_posteriors(logits, f"The model's output for {name}"))

    for done, result in enumerate(compute.in_order(recognise, recordings, cores), 1):
        yield result
        progress(done, len(recordings))


def _load(folder: Path) -> Any:
    """Return the model with its convolutions in float32, since bfloat16 there changes words."""
    model, precision = load_model(folder, "AutoModelForCTC", torch.float32), compute.precision()
    convolutions = model.base_model.feature_extractor
    for part in (*model.base_model.children(), model.lm_head):
        if part is not convolutions:
            part.to(precision)
    convolutions.register_forward_hook(lambda module, inputs, features: features.to(precision))
    return model

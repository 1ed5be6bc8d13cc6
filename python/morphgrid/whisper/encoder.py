"""Whisper's encoder, as its decoder needs it: the last layer, over windows that are padded to 30 s."""

from collections.abc import Iterator
from pathlib import Path

import torch
from torch.nn import functional

from morphgrid.corpora.speech import audio, pauses
from morphgrid.files import own_lines
from morphgrid.neural import compute
from morphgrid.neural.encoders import Samples, load_model
from morphgrid.neural.pretrained import HOP, SAMPLE_RATE
from morphgrid.whisper.layers import Attention, FeedForward, Norm
from morphgrid.whisper.model_folder import WINDOW_SECONDS
from morphgrid.whisper.windows import Window


class Encoder:
    def __init__(self, folder: Path) -> None:
        import transformers

        model = load_model(folder).encoder
        self._mel = transformers.WhisperFeatureExtractor(feature_size=model.config.num_mel_bins)  # type: ignore[no-untyped-call]
        self._convolutions, self._positions = (model.conv1, model.conv2), model.embed_positions.weight.float()
        self._layers = [
            (Attention(layer.self_attn, layer.self_attn_layer_norm), FeedForward(layer))
            for layer in model.layers
        ]
        self._norm = Norm(model.layer_norm)

    def windows(self, samples: Samples) -> list[Window]:
        """Encode a recording. One over 30 s is cut at pauses, into windows that do not overlap."""
        fits = len(samples) <= WINDOW_SECONDS * SAMPLE_RATE + HOP  # utt2dur is rounded.
        spans = [(0, len(samples))] if fits else pauses.cut_at_pauses(samples, SAMPLE_RATE)
        return [self._window(samples[first:end]) for first, end in spans]

    @torch.inference_mode()
    def _window(self, samples: Samples) -> Window:
        mel = self._mel(samples, sampling_rate=SAMPLE_RATE)["input_features"][0]
        x = torch.from_numpy(mel)[None].to(compute.device(), compute.precision())
        for convolution in self._convolutions:
            x = functional.gelu(convolution(x))
        rows = x[0].T.contiguous() + self._positions
        for attention, feed_forward in self._layers:
            normalised = attention.norm(rows).to(x.dtype)
            rows += attention.output(attention.memory(normalised).read(attention.queries(normalised)))
            rows += feed_forward(rows)
        return Window(self._norm(rows).half().cpu().numpy(), len(samples) / SAMPLE_RATE)


def encode_set(folder: Path, data: Path, cores: compute.Cores) -> Iterator[tuple[str, list[Window]]]:
    """Yield the name and the windows of each utterance of a data directory."""
    encoder = Encoder(folder)

    def encode(line: str) -> tuple[str, list[Window]]:
        name, path = line.split(" ", 1)
        return name, encoder.windows(audio.read(Path(path), SAMPLE_RATE))

    return compute.in_order(encode, own_lines(data / "wav.scp"), cores)

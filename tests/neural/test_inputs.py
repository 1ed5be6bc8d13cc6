import math

import numpy as np
import pytest
import soundfile
import torch
import transformers

from morphgrid.corpora.speech.datadir import Entry, write_data_directory
from morphgrid.errors import UserError
from morphgrid.files import read_json, write_json
from morphgrid.matrices import write_matrix
from morphgrid.neural import compute, encoders
from morphgrid.neural.encoders import Encoder, in_windows
from morphgrid.neural.frames import Frames
from morphgrid.neural.input_kinds import Input
from morphgrid.neural.inputs import compute_frames, filterbanks
from morphgrid.neural.pretrained import HOP, fetch


def noise(length):
    return np.random.default_rng(length).uniform(-0.3, 0.3, length).astype(np.float32)


@pytest.mark.parametrize("length", [1, HOP, 1400 * HOP, 1400 * HOP + 1, 2200 * HOP, 9001 * HOP - 5])
def test_windows_give_each_frame_once_and_fit_whisper(length):
    def first_samples(window):
        assert len(encoders.padded(window, 4000)) <= 30 * 16000
        return torch.from_numpy(window[::HOP])

    assert in_windows(first_samples, np.arange(length)).tolist() == list(range(0, length, HOP))


def test_whispers_layers_are_those_of_its_own_forward_pass(monkeypatch):
    monkeypatch.setattr(compute, "precision", lambda: torch.float32)
    monkeypatch.setattr(encoders, "padded", lambda samples, _: np.pad(samples, (0, 480000 - len(samples))))
    folder, samples = fetch("openai/whisper-tiny").folder, noise(16000)
    mel = transformers.AutoFeatureExtractor.from_pretrained(folder)(samples, sampling_rate=16000)
    model = encoders.load_model(folder).encoder
    theirs = model(torch.tensor(np.array(mel["input_features"])), output_hidden_states=True).hidden_states[2][
        0
    ]
    theirs = torch.nn.functional.layer_norm(theirs, [384])[:50]
    assert np.allclose(Encoder(folder, [2])(samples), theirs, atol=0.02)


def small_wav2vec(folder, kind, **more):
    sizes = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.AutoConfig.for_model(kind, conv_dim=[8] * 7, **sizes, **more)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    transformers.Wav2Vec2FeatureExtractor().save_pretrained(folder)


@pytest.mark.parametrize(
    ("kind", "more"),
    [
        ("wav2vec2", {"do_stable_layer_norm": True, "feat_extract_norm": "layer"}),
        *((kind, {}) for kind in ("wav2vec2", "wav2vec2-conformer", "hubert", "wavlm", "data2vec-audio")),
        *((kind, {}) for kind in ("unispeech", "unispeech-sat")),
    ],
)
def test_the_wav2vec_family_gives_a_frame_for_each_20_ms(kind, more, tmp_path):
    small_wav2vec(tmp_path, kind, **more)
    both, lower = Encoder(tmp_path, Input.layers_of(tmp_path, [1, 3])), Encoder(tmp_path, [1])
    for length in (1600, 32 * HOP, 32 * HOP + 1):
        assert (frames := both(noise(length))).shape == (math.ceil(length / HOP), 32)
        assert np.array_equal(frames[:, :16], lower(noise(length)))


def test_threads_share_a_conformer_with_rotary_embeddings(tmp_path):
    small_wav2vec(tmp_path, "wav2vec2-conformer", position_embeddings_type="rotary")
    encoder, recordings = Encoder(tmp_path, [1]), [noise(1600 + n % 3 * 32 * HOP) for n in range(150)]
    alone = list(map(encoder, recordings[:3]))
    for number, frames in enumerate(compute.in_order(encoder, recordings, 8)):
        assert np.array_equal(frames, alone[number % 3])


def test_a_models_own_code_is_not_run(tmp_path):
    small_wav2vec(tmp_path, "wav2vec2")
    (tmp_path / "mine.py").write_text("raise SystemExit", encoding="utf-8")
    own = {"auto_map": {"AutoModel": "mine.Model", "AutoConfig": "mine.Config"}}
    write_json(tmp_path / "config.json", read_json(tmp_path / "config.json") | own)
    assert type(encoders.load_model(tmp_path)) is transformers.Wav2Vec2Model


def test_missing_weights_are_not_replaced_by_random_ones(tmp_path):
    small_wav2vec(tmp_path, "wav2vec2")
    write_json(tmp_path / "config.json", read_json(tmp_path / "config.json") | {"num_hidden_layers": 4})
    with pytest.raises(UserError, match=r"lacks \d+ of its weights"):
        encoders.load_model(tmp_path)


def test_filterbanks_ignore_the_level():
    assert np.allclose(filterbanks(noise(8000)), filterbanks(noise(8000) / 50), atol=1e-3)


@pytest.fixture
def data(tmp_path):
    entries = []
    for rate in (8000, 16000, 44100):
        soundfile.write(path := tmp_path / f"at {rate}.wav", noise(rate), rate)
        entries.append(Entry(f"u{rate}", "speaker", [], 1, str(path)))
    write_data_directory(tmp_path / "data", entries, "wav.scp")
    return tmp_path / "data"


def frames_of(data, name, **options):
    compute_frames(Input(True), [], data, None, data / name, **options)
    return Frames([data / name])


def test_a_second_at_any_sample_rate_has_50_frames(data):
    assert [frames.shape for _, frames in frames_of(data, "plain")] == [(50, 80)] * 3


def test_a_perturbed_copy_states_its_speed_and_is_the_same_on_any_cores(data):
    copy = frames_of(data, "one", copy=1)
    assert all(item.speed != 1 and abs(item.length * item.speed - 50) < 1.5 for item in copy.items)
    again, other = frames_of(data, "three", copy=1, cores=3), frames_of(data, "other", copy=2)
    assert all(np.array_equal(a, b) for (_, a), (_, b) in zip(copy, again, strict=True))
    assert [item.speed for item in copy.items] != [item.speed for item in other.items]


def test_a_corpus_without_audio_gives_its_features_two_to_a_frame(tmp_path):
    with (tmp_path / "feats.ark").open("wb") as file:
        write_matrix(file, np.arange(6.0).reshape(3, 2), "u")
    for copy, expected in enumerate([[[[0, 1, 2, 3], [4, 5, 4, 5]]], []]):
        compute_frames(Input(False), [], tmp_path, tmp_path, tmp_path / "out", copy=copy)
        assert [frames.tolist() for _, frames in Frames([tmp_path / "out"])] == expected
    with pytest.raises(UserError, match="trained on audio, and this corpus has only features"):
        compute_frames(Input(True), [], tmp_path, tmp_path, tmp_path / "out")

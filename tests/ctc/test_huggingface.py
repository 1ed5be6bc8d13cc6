import json

import numpy as np
import pytest
import soundfile
import torch
import transformers

from morphgrid.ctc.huggingface import posteriors
from morphgrid.ctc.model_folder import model_columns
from morphgrid.files import write_table
from morphgrid.languages import load_language
from morphgrid.neural import compute


@pytest.mark.parametrize("normalize", [True, False])
def test_posteriors_are_those_of_transformers_and_a_recording_of_any_length_has_a_frame_per_20_ms(
    tmp_path, monkeypatch, normalize
):
    monkeypatch.setattr(compute, "precision", lambda: torch.float32)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = transformers.Wav2Vec2Config(vocab_size=4, conv_dim=[8] * 7, initializer_range=0.5, **sizes)
    (model := transformers.Wav2Vec2ForCTC(config).eval()).save_pretrained(tmp_path)
    (tmp_path / "vocab.json").write_text(json.dumps({"<pad>": 0, "|": 1, "A": 2, "B": 3}))
    extractor = transformers.Wav2Vec2FeatureExtractor(do_normalize=normalize)
    tokenizer = transformers.Wav2Vec2CTCTokenizer(tmp_path / "vocab.json")
    transformers.Wav2Vec2Processor(extractor, tokenizer).save_pretrained(tmp_path)
    lengths, random = {"tiny": 1601, "short": 16_500, "long": 31 * 16_000}, np.random.default_rng(0)
    for name, length in lengths.items():
        soundfile.write(tmp_path / f"{name}.wav", random.normal(0.05, 0.1, length), 16000)
    write_table(tmp_path / "wav.scp", {name: [f"{tmp_path / name}.wav"] for name in lengths})

    found = dict(posteriors(tmp_path, model_columns(tmp_path, load_language("en")), tmp_path))
    assert {name: len(own) for name, own in found.items()} == {"tiny": 6, "short": 52, "long": 1550}
    inputs = extractor(soundfile.read(tmp_path / "short.wav")[0], sampling_rate=16000, return_tensors="pt")
    theirs = model(**inputs).logits[0].log_softmax(dim=1).detach().numpy()
    np.testing.assert_allclose(found["short"][: len(theirs)], theirs, atol=1e-3)

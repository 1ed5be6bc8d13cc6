import numpy as np
import pytest
import torch
import transformers

from morphgrid.languages import load_language
from morphgrid.whisper.scoring import Scorer

SAMPLES = np.random.default_rng(0).uniform(-0.3, 0.3, 16000).astype(np.float32)


def test_the_encoder_gives_what_that_of_transformers_does(tiny, exact):
    encoder, _, theirs = exact
    mel = transformers.AutoFeatureExtractor.from_pretrained(tiny)(SAMPLES, sampling_rate=16000)
    wanted = theirs.model.encoder(torch.tensor(np.array(mel["input_features"]))).last_hidden_state
    np.testing.assert_allclose(encoder.windows(SAMPLES)[0].rows, wanted[0], atol=0.01, rtol=0.002)


def test_costs_are_those_of_transformers_one_hypothesis_at_a_time(tiny, exact):
    encoder, decoder, theirs = exact
    (window,) = encoder.windows(SAMPLES)
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny, language="ru", task="transcribe")
    hypotheses = ["он шел домой", "он шел", "он пришел домой", "", "он шел домой"]

    def cost(text):
        tokens = torch.tensor(tokenizer.encode(f" {text.capitalize()}".rstrip()))
        heard = (torch.from_numpy(window.rows).float()[None],)
        table = theirs(encoder_outputs=heard, decoder_input_ids=tokens[None, :-1]).logits[0].log_softmax(-1)
        return -table.gather(1, tokens[1:, None])[3:].sum().item()

    ours = Scorer(decoder, load_language("ru"), 10).costs(window, [text.split() for text in hypotheses])
    assert ours == pytest.approx(list(map(cost, hypotheses)), abs=0.01)

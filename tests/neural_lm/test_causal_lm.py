import json
import shutil

import pytest
import torch
import transformers

from morphgrid.errors import UserError
from morphgrid.neural.pretrained import fetch
from morphgrid.neural_lm.pretrained import CausalLm

SENTENCES = [
    own.split() for own in ("the cat sat on the mat", "the cat sat on mat the", "the cat", "", "кот")
]
SIZES = {"vocab_size": 50257, "hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}


@pytest.fixture(scope="module")
def gpt2():
    return fetch("distilbert/distilgpt2", speech=False).folder


@pytest.fixture
def tiny(gpt2, tmp_path):
    """A function that saves a random model of some type with GPT-2's tokenizer, and returns the model."""

    def save(kind, **sizes):
        torch.manual_seed(0)
        config = transformers.AutoConfig.for_model(kind, **SIZES | sizes, initializer_range=0.3)
        (model := transformers.AutoModelForCausalLM.from_config(config).eval()).save_pretrained(tmp_path)
        for name in ("tokenizer.json", "vocab.json", "merges.txt"):
            shutil.copyfile(gpt2 / name, tmp_path / name)
        (tmp_path / "tokenizer_config.json").write_text('{"tokenizer_class": "GPT2Tokenizer"}')
        return model

    return save


def by_transformers(model, tokens):
    ids = torch.tensor([[50256, *tokens]])
    with torch.inference_mode():
        return -model(ids, labels=ids).loss.item() * len(tokens)


def test_gpt2_scores_a_tree_as_transformers_scores_each_sentence(gpt2):
    lm = CausalLm(gpt2, "gpt2", punctuate=True)
    tokens = lm.tokens(SENTENCES)
    assert transformers.AutoTokenizer.from_pretrained(gpt2).decode(tokens[2]) == "The cat."
    scores = lm.scores(tokens)
    assert lm.takes_trees and scores[0] > scores[1]
    assert scores == pytest.approx([by_transformers(lm._model, own) for own in tokens], abs=1e-2)
    assert 50256 not in lm.tokens([["<|endoftext|>"]])[0]


@pytest.mark.parametrize(("kind", "takes_trees"), [("llama", True), ("bloom", False)])
def test_a_model_that_takes_no_tree_gets_the_right_scores_too(kind, takes_trees, tiny, tmp_path):
    model, lm = tiny(kind, intermediate_size=16), CausalLm(tmp_path, kind, punctuate=False)
    tokens = lm.tokens(SENTENCES)
    assert lm.takes_trees == takes_trees and tokens[3] == [50256] and not lm.unknown(tokens[0])
    assert lm.scores(tokens) == pytest.approx([by_transformers(model, own) for own in tokens], abs=1e-2)


def test_a_sentence_longer_than_the_model_takes_is_scored_whole(tiny, tmp_path):
    tiny("gpt2", max_position_embeddings=8)
    lm, tokens = CausalLm(tmp_path, "short", punctuate=True), list(range(100, 120))
    assert lm.scores([tokens]) == pytest.approx([sum(lm.scores([tokens[:8], tokens[8:16], tokens[16:]]))])


def test_a_masked_lm_is_refused(tiny, tmp_path):
    tiny("bert", intermediate_size=16)
    with pytest.raises(UserError, match="sees the words that follow"):
        CausalLm(tmp_path, "bert", punctuate=True)


@pytest.mark.parametrize(
    ("settings", "lacking", "message"),
    [
        ({"model_type": "own", "auto_map": {"AutoModelForCausalLM": "own.Model"}}, "", "code is never run"),
        ({"is_encoder_decoder": True}, "", "has an encoder and a decoder"),
        ({}, "tokenizer.json merges.txt", "has no tokenizer.json"),
        ({}, "model.safetensors", "does not have its weights in model.safetensors"),
        ({"n_layer": 3}, "", "lacks 12 of its weights"),
        ({"n_embd": 32}, "", "cannot be loaded"),
    ],
)
def test_a_folder_that_cannot_score_says_why(settings, lacking, message, tiny, tmp_path):
    tiny("gpt2")
    (config := tmp_path / "config.json").write_text(json.dumps(json.loads(config.read_text()) | settings))
    for name in lacking.split():
        (tmp_path / name).unlink()
    with pytest.raises(UserError, match=message):
        CausalLm(tmp_path, "mine", punctuate=True)

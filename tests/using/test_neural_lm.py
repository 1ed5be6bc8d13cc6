"""Neural LMs from the recipe to `transcribe`."""

import pytest

from morphgrid.errors import UserError
from morphgrid.files import read_json, read_table
from morphgrid.pipeline import folders
from morphgrid.pipeline.rescoring.neural_training import ChooseTokens
from morphgrid.recipe.loading import load_recipe
from morphgrid.rescoring.nbest import NBest
from morphgrid.resources import ROOT

CELL = "tri3.syllable.kn4.pos-gnc+nnlm"
STACKED = "grid=[{units: syllable, lms: kn4, rescoring: pos-gnc+nnlm}]"


def with_lm(settings):
    return "--set", f"rescoring.nnlm={{kind: neural, {settings}}}", "--set", STACKED


def test_a_trained_lm_stacks_reports_its_bits_and_transcribes(small, morphgrid, tmp_path):
    run = small.copy(tmp_path / "exp")
    said = run(*with_lm("unit: syllable, width: 64, layers: 1, tokens: 40000, compare_order: 1")).stderr
    _, (header, held_out, dev) = read_json(run.exp / "analysis/lms/nnlm/tables.json")["bits_per_char"]
    assert header[3:] == ["Neural LM", "1-gram", "Their mean"]
    assert f"{held_out[3]} bits per character on held-out text" in said
    assert 2 < float(held_out[3]) < float(held_out[4])
    assert int(dev[1]) == sum(
        len(" ".join(own)) + 1 for own in read_table(run.exp / "data/dev/text").values()
    )
    assert dev[3] in (run.exp / "report.html").read_text(encoding="utf-8")
    assert NBest.load(run.exp / f"rescore/{CELL}/test/lists").features.keys() == {"pos-gnc.tags", "nnlm.lm"}

    name, words = next(iter(read_table(run.exp / f"rescore/{CELL}/test/words.txt").items()))
    heard = morphgrid("transcribe", "--exp", run.exp, "--cell", CELL, run.exp / f"data/test/wav/{name}.wav")
    assert len(set(words) & set(heard.split())) > len(words) / 2


@pytest.mark.full
def test_a_pretrained_lm_is_in_the_provenance_and_transcribes(small, morphgrid, tmp_path):
    run = small.copy(tmp_path / "exp")
    said = run(*with_lm("model: distilbert/distilgpt2"), "--set", "decoding.nbest=3").stderr
    assert "bits per character on dev" in said
    (model,) = read_json(run.exp / "provenance.json")["models"]
    assert (model["name"], len(model["revision"]), len(model["sha256"])) == ("distilbert/distilgpt2", 40, 64)
    recording = min(run.exp.glob("data/test/wav/*.wav"))
    assert len(morphgrid("transcribe", "--exp", run.exp, "--cell", CELL, recording).split()) > 3


def test_a_wrong_model_stops_the_run_before_any_training(small, tmp_path):
    run = small.copy(tmp_path / "exp")
    run.forget("am")
    assert "has an encoder and a decoder" in run(*with_lm("model: openai/whisper-tiny"), status=2).stderr
    assert not (run.exp / "am").exists()


@pytest.mark.parametrize("unit", [None, "word", "syllable"])
def test_any_words_get_tokens_of_their_own(small, unit, tmp_path):
    """Another recogniser may write anything."""
    phones = unit and folders.Phones(small.exp / "lexicon/phones")
    inventory = unit and folders.Inventory(small.exp / f"units/{unit}")
    task = ChooseTokens(
        text=folders.Text(small.exp / "text/all"), phones=phones, inventory=inventory, size=500, seed=0
    )
    task.make(tmp_path)
    sentences = ["не было", "небыло", "не-было", "iphone 15", "ъь 字", "o'кей", "-", "<unk>", ""]
    [chunk] = task.as_text([own.split() for own in sentences], task).chunks()
    written = {tuple(chunk.tokens[a:b]) for a, b in zip(chunk.boundaries, chunk.boundaries[1:], strict=False)}
    assert len(written) == len(sentences)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ("model: a/b, layers: 1", "`model` is pretrained"),
        ("punctuate: false", "none is given"),
        ("epochs: 1, tokens: 1000", "not both"),
        ("width: 100", "multiple of 64"),
        ("unit: sylable", "Did you mean 'syllable'"),
    ],
)
def test_keys_that_do_not_fit_are_refused(settings, said):
    with pytest.raises(UserError, match=said):
        load_recipe(ROOT / "recipes/demo.yaml", with_lm(settings)[1::2])

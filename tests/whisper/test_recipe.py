"""Whisper as a recogniser and as a rescoring, in a recipe that trains nothing."""

import pytest
import soundfile

from morphgrid import Experiment
from morphgrid.experiment.validate import Validation
from morphgrid.files import read_json, write_lines
from morphgrid.recipe.loading import load_recipe
from morphgrid.rescoring.nbest import NBest
from morphgrid.scoring.align import character_error_counts

pytestmark = pytest.mark.full

RECIPE = """
language: ru
speech:
  corpora:
    own: {format: folder, path: speech, split: {dev: {first: u0, last: u1}, test: {first: u2, last: u3}}}
rescoring:
  attention: {kind: attention, model: openai/whisper-tiny}
outside:
  whisper: {model: openai/whisper-tiny, beam: 3, rescoring: attention}
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory, recipe_run, sentences):
    folder = tmp_path_factory.mktemp("whisper")
    (folder / "speech").mkdir()
    for number, (samples, words) in enumerate(sentences):
        soundfile.write(folder / f"speech/u{number}.wav", samples, 16000)
        write_lines(folder / f"speech/u{number}.txt", [" ".join(words)])
    write_lines(folder / "own.yaml", [RECIPE])
    run = recipe_run(folder / "exp")
    run.recipe = folder / "own.yaml"
    run.done = run.ran()
    return run


def test_both_rows_are_scored_from_one_encoding_of_each_set(run):
    assert sorted(name for name in run.done if name.startswith("encoded/") and "/_" not in name) == [
        "encoded/openai--whisper-tiny/dev",
        "encoded/openai--whisper-tiny/test",
    ]
    for cell in "outside.whisper", "outside.whisper.attention":
        assert 0 < float(run.rows[cell, "test"]["cer"]) < 20
        assert float(run.rows[cell, "test"]["rtf"]) > 0


def test_each_hypothesis_has_a_cost_of_its_own(run):
    lists = NBest.load(run.exp / "outside/whisper/test/lists")
    (costs,) = read_json(run.exp / "nbest/outside.whisper/test/scores/attention/costs.json").values()
    assert len(set(costs)) == len(lists.hypotheses) > len(lists.utterances)


def test_a_recording_is_transcribed(run, sentences):
    found = Experiment(run.exp).transcribe(run.recipe.parent / "speech/u2.wav", "outside.whisper.attention")
    words = sentences[2][1]
    assert character_error_counts({"u2": words}, {"u2": found["u2"].split()})["u2"] < 0.2 * len(
        " ".join(words)
    )


def test_validate_refuses_a_language_that_the_model_lacks(run, tmp_path):
    write_lines(path := run.recipe.with_name("other.yaml"), [RECIPE.replace("beam: 3", "language: hsb")])
    found = Validation(load_recipe(path).study(), tmp_path, tmp_path)
    assert "rescoring attention: openai/whisper-tiny has the language 'ru'" in found.facts
    (problem,) = found.problems
    assert problem.startswith("outside.whisper: ")
    assert "lacks the language 'hsb'" in problem

import pytest

from morphgrid.errors import UserError
from morphgrid.pipeline.results.plan import Plan
from morphgrid.recipe.loading import load_recipe
from morphgrid.resources import ROOT


def planned(keys):
    settings = [f"acoustic.models.hybrid={{kind: hybrid, {keys}}}", "grid=[{units: word, lms: kn3}]"]
    return {
        task.name: task for task in Plan(load_recipe(ROOT / "recipes/demo.yaml", settings).study()).tasks()
    }


@pytest.mark.parametrize(("keys", "weight"), [("encoder: openai/whisper-tiny", 7), ("epochs: 1", 12)])
def test_the_search_expects_the_weight_that_suits_the_input(keys, weight):
    assert planned(keys)["decode/hybrid.word/dev"].lm_weight == weight


def test_a_schedule_names_muon_and_distortion_only_where_they_are_used():
    assert not {"optimizer", "distortion"} & planned("epochs: 1")["am/hybrid"].schedule.keys()
    schedule = planned("optimizer: muon, distortion: 1")["am/hybrid"].schedule
    assert (schedule["optimizer"], schedule["distortion"]) == ("muon", 1)


def test_the_outputs_of_an_encoder_cannot_be_distorted():
    with pytest.raises(UserError, match="distortion: this is for features"):
        planned("encoder: openai/whisper-tiny, distortion: 1")

import random
from itertools import pairwise

import pytest

from morphgrid.acoustics.reuse import training_text
from morphgrid.corpora.speech.prepared import durations
from morphgrid.corpora.speech.samples import sample
from morphgrid.engine.task import with_needs
from morphgrid.errors import UserError
from morphgrid.files import read_table
from morphgrid.pipeline.data.listening import Listen
from morphgrid.pipeline.results.plan import Plan
from morphgrid.recipe.loading import load_recipe
from morphgrid.resources import ROOT

DEMO = ROOT / "recipes/demo.yaml"


@pytest.mark.parametrize("seed", range(20))
def test_each_sample_lies_in_the_next_and_is_within_an_utterance_of_its_size(seed):
    rng = random.Random(seed)
    seconds = {f"u{n}": rng.uniform(1, 30) for n in range(300)}
    total = sum(seconds.values()) / 3600
    sizes = [*sorted(rng.uniform(0.001, total) for _ in range(5)), total]
    samples = [set(sample(seconds, hours, seed)) for hours in sizes]
    assert all(small and small <= large for small, large in pairwise(samples))
    assert samples[-1] == seconds.keys()
    for hours, names in zip(sizes, samples, strict=True):
        assert sum(seconds[name] for name in names) == pytest.approx(3600 * hours, abs=30)
    backwards = dict(reversed(seconds.items()))
    assert sample(seconds, 0.5, seed) == sample(backwards, 0.5, seed) != sample(seconds, 0.5, seed + 1)


def test_a_sample_larger_than_the_set_is_refused():
    with pytest.raises(UserError, match=r"has 1 hours, so it has no sample of 1\.3\. Write `all`"):
        sample({"a": 1800, "b": 1800}, 1.3, 0)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["acoustic.hours=[1, 1.0]"], "given twice"),
        (["acoustic.hours=[0]"], "from 0.001 up"),
        (["acoustic.hours=30min"], "from 0.001 up"),
        (["acoustic.hours=1", "acoustic.reuse=model"], "no model is trained"),
        (["acoustic.hours=1", "acoustic.models.mono-1h={kind: mono}"], "Choose another"),
    ],
)
def test_wrong_hours_are_refused(settings, message):
    with pytest.raises(UserError, match=message):
        load_recipe(DEMO, settings)


def test_every_kind_of_model_hears_only_its_sample():
    models = {"net": "{kind: hybrid}", "tri3": "{kind: sat}", "ctc": "{kind: ctc}"}
    models |= {"adapted": "{kind: hybrid, adapted: true}", "own": "{kind: ctc, model: a/b}"}
    settings = [f"acoustic.models.{name}={own}" for name, own in models.items()]
    settings += ["acoustic.hours=[0.5, all]", "acoustic.decode=[net, own]", "speech.corpora.festvox.folds=2"]
    study = load_recipe(DEMO, settings).study()
    assert list(dict.fromkeys(cell.am for cell in study.cells)) == ["net-0_5h", "net", "own"]
    plan = Plan(study).folds[1]
    assert plan.training_speech("own") is None
    for model in ("tri2", "net", "adapted", "ctc"):
        for name, data in (model, "folds/2/data"), (f"{model}-0_5h", "folds/2/samples/train-0_5h"):
            tasks = with_needs([plan.acoustic_model(name).model])
            assert {task.data.name for task in tasks if isinstance(task, Listen)} == {data}
            assert plan.training_speech(name).name == data


def test_a_run_trains_on_nested_samples_and_keeps_the_whole_set_s_model(small, tmp_path):
    run = small.copy(tmp_path / "exp")
    models = [f"--set=acoustic.models.{name}=null" for name in ("tri1", "tri2", "tri3")]
    ran = run.ran("--set=acoustic.hours=[0.02, 0.04, all]", *models, "--stop-stage=4")
    assert {name for name in ran if name.startswith("am/")} == {"am/mono-0_02h", "am/mono-0_04h"}
    names = [read_table(training_text(run.exp / f"am/mono{end}")).keys() for end in ("-0_02h", "-0_04h", "")]
    assert names[0] < names[1] < names[2]
    seconds = durations(run.exp / "samples/train-0_04h/train")
    assert seconds.keys() == names[1] and sum(seconds.values()) == pytest.approx(144, abs=10)

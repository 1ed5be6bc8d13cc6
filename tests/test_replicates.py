"""Replicates from the plan to the report, with real Kaldi."""

from statistics import fmean, stdev

import pytest

import morphgrid
from morphgrid.pipeline.results.plan import Plan
from morphgrid.recipe.loading import find_recipe, load_recipe
from morphgrid.report.results import read_results

TWICE = "--set", "replicates=2", "--set", "grid=[{units: syllable, lms: [kn4, wb4]}]"


def planned(tmp_path, recipe, *settings):
    study = load_recipe(find_recipe(recipe, tmp_path), settings).study()
    return {task.name: task for task in Plan(study, (tmp_path,)).tasks()}


@pytest.fixture(scope="module")
def twice(small, tmp_path_factory):
    run = small.copy(tmp_path_factory.mktemp("twice") / "exp")
    run.first = run(*TWICE)
    return run


def test_a_replicate_repeats_only_what_is_random(tmp_path):
    once, thrice = planned(tmp_path, "demo"), planned(tmp_path, "demo", "replicates=3")
    assert once.keys() == {name for name in thrice if not name.startswith("replicates/")}
    repeated = {name.split("/")[2] for name in thrice if name.startswith("replicates/3/")}
    assert repeated == {"am", "graph", "decode", "rescore", "nbest", "oracle", "score"}
    assert len({thrice[f"{folder}am/tri2"].seed for folder in ("", "replicates/2/", "replicates/3/")}) == 3


@pytest.mark.parametrize(
    ("recipe", "setting", "task"),
    [
        ("demo", "units.morfessor.library=true", "pieces/morfessor"),
        ("ru_neural", "seed=0", "am/hybrid"),
        ("ru_neural", "seed=0", "rescoring/nnlm"),
        ("pl_pos", "seed=0", "text/text"),
    ],
)
def test_whatever_is_random_is_trained_again(tmp_path, recipe, setting, task):
    assert f"replicates/2/{task}" in planned(tmp_path, recipe, setting, "replicates=2")


def test_folds_count_as_independent_only_if_they_share_nothing_random(tmp_path):
    def apart(*settings):
        grid = "grid=[{units: morfessor, lms: kn3}]", "units.morfessor.kind=morfessor", "replicates=2"
        tasks = planned(tmp_path, "pl_pos", *grid, "tables=null", "published=null", *settings)
        return tasks["score/_all"].cells[0]["folds_apart"]

    assert apart() and not apart("units.morfessor.library=true")


@pytest.mark.parametrize(
    ("recipe", "setting", "message"),
    [
        ("demo", "text.words=[1000, all]", "pos-gnc learns from a text of its own"),
        ("ru_voxforge", "acoustic.hours=[0.2, all]", "or another model trained on as many hours"),
    ],
)
def test_a_sample_that_a_cell_would_pass_by_is_refused(tmp_path, recipe, setting, message):
    with pytest.raises(morphgrid.UserError, match=message):
        planned(tmp_path, recipe, setting)


def test_the_three_seeds_are_separate(tmp_path):
    tasks = planned(tmp_path, "demo", "seed=1", "seeds={training: 2, bootstrap: 3}")
    assert [tasks[name].seed for name in ("data", "am/mono", "score/_all")] == [1, 2, 3]


def test_a_cell_is_the_mean_of_its_replicates(twice, small):
    each = read_results(twice.exp / "report/replicates.tsv")
    for (cell, subset), row in twice.rows.items():
        first, second = (own for own in each if (own["cell"], own["set"]) == (cell, subset))
        wers = [100 * int(own["errors"]) / int(own["ref_words"]) for own in (first, second)]
        assert (row["wer"], row["wer_sd"]) == (f"{fmean(wers):.2f}", f"{stdev(wers):.2f}")
        assert (row["replicates"], row["hyp"], first["wer"]) == (
            "2",
            first["hyp"],
            small.rows[cell, subset]["wer"],
        )
        assert (twice.exp / first["hyp"]).read_text() != (twice.exp / second["hyp"]).read_text()
        assert morphgrid.score(twice.exp / row["ref"], twice.exp / second["hyp"]).errors == int(
            second["errors"]
        )


def test_the_verdict_says_what_it_is_about(twice, small):
    assert "about these trained models" in small.first.stdout
    assert "means over 2 trainings" in twice.first.stdout
    assert "For these trained models, it" in (small.exp / "report.html").read_text()
    assert "Over 2 trainings, it" in (twice.exp / "report.html").read_text()
    assert not twice.stale(*TWICE)


@pytest.mark.filterwarnings("ignore:A verdict on a cell")
def test_two_experiments_are_compared_over_their_replicates(twice, small):
    kn4, wb4 = "tri3.syllable.kn4", "tri3.syllable.wb4"
    (own,) = read_results(twice.exp / "report/comparisons.tsv")
    (row,) = morphgrid.compare(twice.exp, twice.exp, cell1=kn4, cell2=wb4).itertuples()
    assert [f"{row.ci_low:.2f}", f"{row.p_bootstrap:.4f}"] == [own["ci_low"], own["p_bootstrap"]]
    (row,) = morphgrid.compare(twice.exp, small.exp, cell1=kn4, cell2=kn4).itertuples()
    assert (row.replicates, row.other_replicates, row.verdict) == (2, 1, "tied")
    assert f"{row.wer:.2f}" == twice.rows[kn4, "test"]["wer"]

"""A cell's result rests on its own language model alone."""

import filecmp
import subprocess

import pytest

from morphgrid.engine.task import needs, with_needs
from morphgrid.experiment.export import export
from morphgrid.experiment.finished import Finished
from morphgrid.files import read_json, write_lines
from morphgrid.pipeline.results.plan import Plan
from morphgrid.recipe.loading import load_recipe


def graph_of(tmp_path, lm):
    recipe = ["extends: demo", "text: {selections: {tiny: {sources: fortunes, words: 5000}}}"]
    write_lines(tmp_path / "r.yaml", [*recipe, f"lms: {{own: {lm}}}", "grid: [{units: word, lms: own}]"])
    plan = Plan(load_recipe(tmp_path / "r.yaml").study())
    return plan.lattices(plan.study.cells[0], "dev").graph


@pytest.mark.parametrize(
    ("lm", "graph"),
    [
        ("{order: 4, smoothing: witten-bell}", "tri2.word"),
        ("{order: 2, text: all, prune: 1e-7}", "tri2.word"),
        ("{cutoffs: [1, 1, 2]}", "tri2.word"),
        ("{choose: {smoothing: [good-turing, linear]}}", "tri2.word"),
        ("{text: tiny}", "tri2.word._tiny"),
        ("{text: tiny, order: 5, smoothing: good-turing}", "tri2.word._tiny"),
    ],
)
def test_models_that_use_all_of_one_text_share_its_first_pass(tmp_path, lm, graph):
    task = graph_of(tmp_path, lm)
    assert task.name == f"graph/{graph}"
    assert task.lm.counts.name.endswith("/tiny" if "tiny" in lm else "/all")


@pytest.mark.parametrize(
    "lm",
    [
        "{order: 0}",
        "{order: 1}",
        "{smoothing: additive}",
        "{text: [tiny, all]}",
        "{arpa: r.yaml}",
        "{cutoffs: [1, 2]}",
        "{prune: 1e-5}",
        "{size: 50000}",
    ],
)
def test_any_other_model_is_all_that_its_first_pass_reads(tmp_path, lm):
    assert {task.name for task in needs(graph_of(tmp_path, lm).lm)} == {"lm/word/own", "units/word"}


def test_each_candidate_of_a_choice_has_its_own_first_pass(tmp_path):
    names = {task.name for task in with_needs([graph_of(tmp_path, "{choose: {text: [tiny, all]}}")])}
    assert {"decode/tri2.word._tiny/dev", "decode/tri2.word/dev", "graph/tri2.word.own"} <= names


@pytest.fixture(scope="module")
def passes(small, tmp_path_factory):
    run = small.copy(tmp_path_factory.mktemp("passes") / "exp", "passes")
    run()
    return run


def errors(run, cell, column="errors"):
    return sum(float(run.rows[f"tri3.{cell}", subset][column]) for subset in ("dev", "test"))


@pytest.mark.parametrize("lm", ["tiny", "unigram"])
def test_two_passes_do_no_better_than_a_static_graph(passes, lm):
    one, two = (errors(passes, f"syllable.{lm}-{static}") for static in ("true", "false"))
    assert 100 * abs(one - two) / errors(passes, "syllable.kn4", "ref_words") < 1.5
    assert two > errors(passes, "syllable.kn4")


def test_a_chosen_model_scores_as_it_did_in_its_trial(passes):
    choice = read_json(passes.exp / "chosen/tri3.syllable.best/choice.json")
    assert choice["chosen"] == "1"
    assert int(passes.rows["tri3.syllable.best", "dev"]["errors"]) == choice["dev_errors"]["1"]


def test_a_static_graph_holds_the_cells_own_model(passes, tmp_path):
    cell = "tri3.syllable.tiny-true"
    grammar = subprocess.check_output(["fstprint", passes.exp / f"graph/{cell}/G.fst"]).splitlines()
    # Each n-gram but <s> is an arc with a word, or a final state.
    arcs = sum(line.split()[2:3] != [b"0"] for line in grammar)
    assert arcs == pytest.approx(int(passes.rows[cell, "test"]["ngrams"]), abs=2)
    timed = passes.record(f"rescore/{cell}/test")["timings"]
    assert timed.keys() == {"fmllr/tri3/test", f"decode/{cell}/test", f"rescore/{cell}/test"}
    assert (passes.exp / f"oracle/{cell}/test").is_dir()
    export(Finished(passes.exp), cell, tmp_path / "model")
    assert filecmp.cmp(tmp_path / "model/graph/HCLG.fst", passes.exp / f"graph/{cell}/HCLG.fst", False)


def test_a_static_cell_can_be_rescored(passes):
    cell = "tri3.syllable.tiny-true.pos-gnc"
    assert "decode/tri3.syllable.tiny-true/test" in passes.record(f"rescore/{cell}/test")["timings"]
    base, row = passes.rows["tri3.syllable.tiny-true", "dev"], passes.rows[cell, "dev"]
    assert float(base["oracle_wer"]) <= float(row["oracle_wer"]) < float(row["wer"]) <= float(base["wer"])

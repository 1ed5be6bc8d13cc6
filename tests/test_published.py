"""A finished result stays readable until a newer one replaces it, and says when it is out of date."""

import shutil

import pytest

import morphgrid
from morphgrid.errors import UserError
from morphgrid.experiment.finished import Finished
from morphgrid.experiment.recorded import upstream
from morphgrid.files import read_json, write_json, write_lines
from morphgrid.pipeline.decoding.first_pass import FirstPass
from morphgrid.report.results import read_results

BEST = "tri3.syllable.kn4"


def figures(run):
    return [(row | {"ref": "", "hyp": "", "out_of_date": ""}, hyp) for row, hyp in run.results]


def page(run):
    return (run.exp / "report.html").read_text(encoding="utf-8")


def test_a_run_that_stops_early_keeps_the_results_and_says_that_they_are_old(small, tmp_path):
    run = small.copy(tmp_path / "exp")
    for order in ("2", "3"):
        said = run("--set", f"lms.wb4.order={order}", "--stop-stage", "4").stderr
    why = "lm/syllable/wb4 must be made again, as its settings changed: order"
    assert "out of date" in said
    shutil.move(run.exp / "score", tmp_path)  # as a run that reaches stage 10 may replace it
    assert figures(run) == figures(small)
    shutil.move(tmp_path / "score", run.exp)
    assert all(why in row["out_of_date"] for row in run.rows.values())
    assert page(run).count(why) == 1
    with pytest.warns(UserWarning, match=why):
        assert len(morphgrid.load_results(run.exp)) == 8
    finished = Finished(run.exp)
    assert why in finished.notes[0]
    assert finished.study.lms["wb4"].order == 4
    assert read_json(run.exp / "recipe.json")["lms"]["wb4"]["order"] == 3

    assert "out of date" not in run("--stop-stage", "0").stderr
    assert (run.exp / "results.tsv").read_bytes() == (small.exp / "results.tsv").read_bytes()
    assert "out of date" not in page(run)
    assert not (run.exp / "outdated").exists()


def test_a_cell_whose_model_was_replaced_cannot_be_used_but_the_others_can(small, tmp_path):
    run = small.copy(tmp_path / "exp")
    run("--set", "lms.wb4.order=2", "--stop-stage", "6")
    finished = Finished(run.exp)
    assert finished.chosen(BEST) == BEST
    with pytest.raises(UserError, match="replaced lm/syllable/wb4"):
        finished.chosen("tri3.syllable.wb4")


def test_the_figures_of_a_cell_that_fails_later_are_kept(small, tmp_path):
    run = small.copy(tmp_path / "exp")
    write_lines(tmp_path / "cut.arpa", ["\\data\\"])
    broken = ("--set", "lms.wb4={arpa: cut.arpa, order: null, smoothing: null}")
    assert "earlier.1" in run(*broken, status=2).stderr
    cell = ("tri3.syllable.wb4", "test")
    assert run.rows[cell]["status"] == "failed"
    kept = {(row["cell"], row["set"]): row for row in read_results(run.exp / "earlier.1/results.tsv")}[cell]
    assert kept["wer"] == small.rows[cell]["wer"]
    assert (run.exp / "earlier.1" / kept["hyp"]).read_bytes() == (
        small.exp / small.rows[cell]["hyp"]
    ).read_bytes()

    run.forget("decode")
    assert "out of date" not in run(*broken, "--stop-stage", "0").stderr
    assert "out_of_date" not in run.rows[cell]


def test_a_folder_of_release_0_2_is_used_with_the_graphs_that_it_has(small, tmp_path):
    run = small.copy(tmp_path / "exp")
    recipe = read_json(run.exp / "recipe.json")
    recipe["lms"]["wb4"]["smoothing"] = "additive"
    write_json(run.exp / "recipe.json", recipe)
    finished = Finished(run.exp)
    assert (
        upstream(finished.hypotheses("tri3.syllable.wb4"), FirstPass, "test").graph.name
        == "graph/tri3.syllable"
    )
    assert finished.notes[0].startswith("The first pass of tri3.syllable.wb4 knew more")

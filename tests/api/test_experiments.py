"""docs/python.md, followed."""

import doctest
import re
import shutil

import pytest

import morphgrid
from morphgrid.files import read_json, read_table, write_lines
from morphgrid.resources import ROOT


def test_the_manuals_examples_run(small, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    run = small.copy(tmp_path / "exp/my")
    write_lines(tmp_path / "my.yaml", [f"extends: {small.recipe}"])
    (tmp_path / "downloads").symlink_to(ROOT / "downloads")
    shutil.copy(recording := min(small.exp.glob("data/test/wav/*")), "talk.wav")

    names, page = {}, (ROOT / "docs/python.md").read_text(encoding="utf-8")
    for kind, block in re.findall(r"(?s)```(\w+)\n(.*?)```", page):
        if kind == "python":
            exec(block, names)
        else:
            test = doctest.DocTestParser().get_doctest(block, names, "python.md", None, 0)
            assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test, clear_globs=False).failed
            names = test.globs

    shown, best = capsys.readouterr(), names["best"]
    assert re.search(r"stage 6 \(language models\) \d+/\d+: lm/syllable/wb4, \d+ s", shown.err)
    assert "\x1b" not in shown.err
    assert "decoding.baem: unknown key. Did you mean 'beam'?" in shown.out
    assert run.rows["tri3.syllable.wb4", "test"]["order"] == "3"
    assert run.rows[best, "test"]["verdict"] == "winner"
    assert names["pair"].errors == int(run.rows[best, "test"]["errors"])

    hypotheses, first = read_table(run.exp / run.rows[best, "test"]["hyp"]), names["lists"].query("rank == 1")
    assert dict(zip(first.utterance, map(str.split, first.words), strict=True)) == hypotheses
    words = names["texts"]["talk"].split()
    assert len(set(words) & set(hypotheses[recording.stem])) > len(words) / 2
    assert names["word"].text == words[-1]
    assert len(list(tmp_path.glob("textgrids/*.TextGrid"))) == len(read_table(run.exp / "data/dev/text"))
    assert read_json(tmp_path / "model/export.json")["cell"] == names["exported"]


def test_failed_tasks_raise_an_error_that_lists_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines(tmp_path / "book.txt", ["No Russian here."])
    recipe, source = (
        ROOT / "tests/recipes/letters.yaml",
        {"format": "plain", "dataset": None, "path": "book.txt"},
    )
    with pytest.raises(morphgrid.MorphgridError) as raised:
        morphgrid.run(recipe, "exp", set={"text.sources.sayings": source}, stop_stage=1)
    (failure,) = raised.value.failures
    assert (failure.task.name, failure.log.is_file()) == ("normalized/sayings", True)
    assert "holds no sentence" in failure.cause


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: morphgrid.run("dmeo"), "Did you mean 'demo'"),
        (lambda: morphgrid.run(stage=5, stop_stage=4), "may not come after"),
        (lambda: morphgrid.run(nj=0), "at least 1"),
        (lambda: morphgrid.run(cmd="no-such-launcher"), "launcher that can be found"),
        (lambda: morphgrid.run(stage=8), r"Stage 0 \(fetch data\) is missing"),
        (lambda: morphgrid.Experiment("absent"), "no such folder"),
        (lambda: morphgrid.Experiment(".").cells, "no results.tsv"),
        (lambda: morphgrid.Experiment(".").provenance, "no provenance.json"),
    ],
)
def test_a_mistake_raises_a_user_error_and_writes_nothing(tmp_path, monkeypatch, call, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(morphgrid.UserError, match=message):
        call()
    assert not list(tmp_path.iterdir())

import json

import pytest
from typer.testing import CliRunner

from morphgrid.cli.main import app
from morphgrid.errors import UserError


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = "1\tKot\t_\tNOUN\tsubst:sg:nom:m2" + "\t_" * 5 + "\n2\tśpi\t_\tVERB\tfin:sg:ter:imperf" + "\t_" * 5
    (tmp_path / "a.conllu").write_text(f"{rows}\n\n" * 8, encoding="utf-8")
    (tmp_path / "b.txt").write_text("Spałem w domu.\n" * 8, encoding="utf-8")


def run(line):
    return CliRunner().invoke(app, line.split(), catch_exceptions=False).stdout


def test_polish_is_tagged_by_segments():
    assert run("tag --language pl --tagset pos b.txt").splitlines()[0] == "praet aglt prep subst"


def test_a_trained_tagger_follows_its_corpus(tmp_path):
    (tmp_path / "c.conllu").write_text("1\ttak\t_\tINTJ\tinterj\t_\t_\t_\t_\t_\n", encoding="utf-8")
    (tmp_path / "c.txt").write_text("Tak, kot śpi.\n", encoding="utf-8")
    assert run("tag --language pl c.txt").startswith("adv ")
    assert (
        run("tag --language pl --train a.conllu --train c.conllu c.txt") == "interj subst:m2:sg:nom fin:sg\n"
    )


def test_tagged_corpora_are_compared_with_no_option():
    assert "| S      | 8          | 8         | 16       |" in run("compare-corpora a.conllu a.conllu")


def test_untagged_text_needs_a_language():
    with pytest.raises(UserError, match="give --language"):
        run("compare-corpora a.conllu b.txt")
    tables = json.loads(run("compare-corpora a.conllu b.txt --language pl --json"))
    assert [row["segments"] for row in tables["corpora"]] == ["16", "32"]
    assert tables["typical"][0]["n-gram"] == "fin"


def test_every_tagger_and_pair_of_smoothings_is_evaluated():
    tables = json.loads(run("evaluate-taggers --language pl --train a.conllu --test a.conllu --json"))
    assert [(row["tagger"], row["class+gnc"]) for row in tables["accuracy"][1:]] == [
        ("crf", "100.00"),
        ("hmm", "100.00"),
    ]
    assert len({(row["lexical"], row["contextual"]) for row in tables["smoothing"]}) == 16

"""Our side of the call; tests/benchmarks/ngram.py runs it against SRILM itself."""

import csv

import pytest

from morphgrid.errors import UserError
from morphgrid.ngram.srilm import estimate_with_srilm, srilm_options


def test_our_options_are_those_that_made_the_reference_models(shared):
    with (shared / "reference" / "srilm" / "perplexity.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if "pruned" not in row["model"]]
    assert len(rows) == 7
    for row in rows:
        # A least count of 1 is SRILM's default for unigrams and bigrams.
        ours = " ".join(srilm_options(3, row["model"].split(".")[1])).replace("-gt1min 1 -gt2min 1", "")
        assert sorted(ours.split()) == sorted(row["ngram-count options"].split())


def test_every_order_is_given_its_cutoff():
    options = " ".join(srilm_options(10, "good-turing", (1, 2, 3)))
    assert options.startswith("-order 10 -gt1min 1 -gt2min 2 -gt3min 3 -gt4min 3")
    assert "-gt9min 3 -gtmin 3" in options


def test_linear_has_no_counterpart(tmp_path):
    with pytest.raises(UserError, match="no ARPA model with 'linear'"):
        estimate_with_srilm(tmp_path / "text", 3, "linear")


def test_a_missing_srilm_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UserError, match="ngram-count is not on PATH"):
        estimate_with_srilm(tmp_path / "text", 3, "kneser-ney")

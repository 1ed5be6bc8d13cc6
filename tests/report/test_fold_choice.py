"""The winner of folds is chosen without any test sentence."""

import shutil
from contextlib import chdir
from pathlib import Path

import pytest

import morphgrid
from morphgrid.files import read_table, write_table
from morphgrid.pipeline import folders
from morphgrid.pipeline.results.ranking import Rank
from morphgrid.pipeline.results.scoring import Score
from morphgrid.report.answer import answer
from morphgrid.report.results import BY_FOLD, ranked, read_results
from morphgrid.report.standing import standings
from morphgrid.report.terminal import ranked_table

DATA = {fold: folders.Speech(Path(fold)) for fold in "ab"}


def ranking(root, wrong, dev_is_tested=True):
    """`wrong[cell][fold]` has, for each replicate, the wrong words of each sentence of dev and of test."""

    def sentences(part, errors=0):
        return {f"u{n}": ["x"] * errors + [f"{part}{n}"] * (10 - errors) for n in range(20)}

    parts = {("a", "test"): "p", ("b", "test"): "q", ("a", "dev"): "q", ("b", "dev"): "p"}
    parts |= {} if dev_is_tested else {("a", "dev"): "r", ("b", "dev"): "s"}
    with chdir(root):
        for (fold, subset), part in parts.items():
            write_table(Path(fold, subset, "text"), sentences(part))
        cells = []
        for cell, by_fold in wrong.items():
            replicates = [{} for _ in by_fold["a"]]
            for number, scores in enumerate(replicates):
                for place, subset in enumerate(("dev", "test")):
                    scores[subset], folds = folders.Scores(Path(cell, str(number), subset)), {}
                    for fold in DATA:
                        found = folders.Hypotheses(scores[subset].path / fold)
                        write_table(found.words, sentences(parts[fold, subset], by_fold[fold][number][place]))
                        folds[fold] = {"hypotheses": found, "data": DATA[fold], "system": None}
                    Score(folds=folds, subset=subset).make(scores[subset].path)
            labels = {"cell": cell, "unit": cell, "acoustic_model": "am"}
            cells.append(
                {"labels": labels, "scores": replicates[0], "later": replicates[1:], "folds_apart": True}
            )
        task = Rank(cells=cells, data=DATA, by="sentence", seed=0)
        task.name = "score/_all"
        task.make(root / task.name)
    return read_results(task.results)


SPLIT = {"one": {"a": [(1, 4)], "b": [(5, 1)]}, "two": {"a": [(2, 3)], "b": [(3, 2)]}}


def test_folds_that_disagree_each_keep_their_own_choice(tmp_path):
    rows = ranking(tmp_path, SPLIT)
    (standing,) = standings(rows)
    winner = standing.entries[0].row
    assert (winner["cell"], winner["chosen"], winner["wer"]) == (BY_FOLD, "a=one,b=two", "30.00")
    words = read_table(tmp_path / winner["hyp"])
    assert (words["a/u0"].count("x"), words["b/u0"].count("x")) == (4, 2)
    assert "one won in fold a" in answer(standing, "sentence").finding.striptags()
    assert "two won in fold b" in ranked_table(rows)
    assert len(read_results(tmp_path / "score/_all/comparisons.tsv")) == 1


def test_dev_sets_that_are_tested_nowhere_choose_together(tmp_path):
    assert ranked(ranking(tmp_path, SPLIT, dev_is_tested=False)) == ["two", "one"]


def test_folds_that_agree_need_no_row_of_their_own(tmp_path):
    assert ranked(ranking(tmp_path, SPLIT | {"two": {"a": [(2, 3)], "b": [(6, 2)]}})) == ["one", "two"]


def test_compare_gives_a_pair_of_folds_and_replicates_the_runs_own_interval(tmp_path):
    one, two = {"a": [(1, 4), (1, 2)], "b": [(1, 1), (1, 2)]}, {"a": [(2, 3), (2, 3)], "b": [(3, 2), (3, 6)]}
    ranking(tmp_path, {"one": one, "two": two})
    shutil.copy(tmp_path / "score/_all/results.tsv", tmp_path)
    (own,) = read_results(tmp_path / "score/_all/comparisons.tsv")
    (row,) = morphgrid.compare(tmp_path, tmp_path, cell1="one", cell2="two").itertuples()
    assert (f"{row.ci_low:.2f}", f"{row.ci_high:.2f}") == (own["ci_low"], own["ci_high"])


def test_a_fold_chooses_by_the_mean_of_its_replicates(tmp_path):
    rows = ranking(tmp_path, SPLIT | {"two": {"a": [(0, 3), (4, 3)], "b": [(6, 2), (2, 4)]}})
    winner = standings(rows)[0].entries[0].row
    assert (winner["chosen"], winner["replicates"], winner["wer"]) == ("a=one,b=two", "2", "35.00")
    assert float(winner["wer_sd"]) == pytest.approx(50**0.5, abs=0.01)

"""What the report says of several acoustic models, of rescoring, and of a cell's gap to the winner."""

import pytest

from morphgrid.report.diagnosis import differences
from morphgrid.report.plots.figures import kind_look, line_looks
from morphgrid.report.plots.models import across_models
from morphgrid.report.plots.training import training_curves
from morphgrid.report.results import read_results
from morphgrid.report.standing import standings
from morphgrid.report.steps import steps_table


@pytest.fixture
def ranked(generated, tmp_path):
    def rank(rates):
        said = generated.sentences(80)
        experiment = generated.Experiment(tmp_path, said)
        for seed, (name, rate) in enumerate(rates.items()):
            experiment.add(name, generated.misheard(said, rate, seed))
            experiment.cells[-1]["labels"]["rescoring"] = "".join(name.split(".")[3:]) or "none"
        rows = [row | {"lexicon_size": "9"} for row in experiment.rank().results]
        return standings(rows)[0], read_results(tmp_path / "score/_all/comparisons.tsv")

    return rank


@pytest.mark.parametrize(
    ("word", "sentence"),
    [(0.4, "keep their order"), (0.05, "word.kn beats syllable.kn on ctc, but loses to it on gmm")],
)
def test_the_plot_of_models_says_whether_units_keep_their_order(ranked, word, sentence):
    rates = {"gmm.word.kn": 0.6, "gmm.syllable.kn": 0.4, "ctc.word.kn": word, "ctc.syllable.kn": 0.2}
    assert sentence in across_models(*ranked(rates)).note


def test_one_model_has_no_such_plot_and_no_rescoring_no_steps(ranked):
    found = ranked({"gmm.word.kn": 0.6, "gmm.syllable.kn": 0.4})
    assert across_models(*found) is steps_table(*found) is None


def test_a_rescoring_is_measured_from_the_cell_that_lacks_only_it(ranked):
    table = steps_table(
        *ranked({"a.word.kn.x+y": 0.1, "a.word.kn": 0.5, "a.word.kn.x": 0.3, "a.bpe.kn": 0.2})
    )
    assert [row[:2] for row in table.rows] == [["a.word.kn", "x"], ["a.word.kn.x", "y"]]
    for _, _, before, after, difference, span, _ in table.rows:
        low, high = map(float, span.split(" to "))
        assert low < float(difference) == pytest.approx(float(after) - float(before), abs=0.011)
        assert float(difference) < high < 0


def test_a_gap_is_explained_by_its_kinds_the_largest_first():
    rows = {"best": [5, 1, 4, 10], "word": [3, 9, 5, 17], "lucky": [5, 1, 2, 8]}
    kinds = "Wrong ending", "At an unseen word", "Other", "wer"
    assert differences({name: dict(zip(kinds, row, strict=True)) for name, row in rows.items()}) == {
        "word": "is 7.0 points behind best. It loses 8.0 at unseen words and 1.0 on other errors, "
        "but gains 2.0 on endings.",
        "lucky": "is 2.0 points ahead of best. It gains 2.0 on other errors.",
    }


def test_each_trained_network_has_its_curve(neural):
    plot = (neural.exp / "report/figures/training.svg").read_text()
    trained = [path.parent.relative_to(neural.exp) for path in neural.exp.glob("am/*/curve.tsv")]
    assert trained and any(f">{name}<" in plot for name in trained)


def test_a_language_models_curve_has_its_checks():
    rows = [
        {"update": str(n), "loss": str(9 / n), "held_out_loss": "5" * (n % 50 == 0)} for n in range(1, 300)
    ]
    assert b"held-out text" in training_curves({"rescoring/nnlm": rows}).svg
    assert training_curves({}) is None


def test_a_colour_and_mark_mean_one_kind_of_unit_in_every_plot():
    looks = line_looks({"a": "syllable", "b": "word", "c": "word"})
    assert kind_look("word").items() < looks["c"].items() and looks["b"] != looks["c"]

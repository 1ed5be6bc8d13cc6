import pytest

from morphgrid.files import write_json
from morphgrid.report.answer import answer
from morphgrid.report.cells import cells_table
from morphgrid.report.results import ranked, read_results
from morphgrid.report.standing import standings
from morphgrid.report.terminal import ranked_table


@pytest.fixture
def run(generated, tmp_path):
    def ranking(rates, count=80, **settings):
        """`rates` has each cell's share of wrong words on test, or on dev and on test."""
        said = generated.sentences(count)
        experiment = generated.Experiment(tmp_path, said, **settings)
        for name, own in rates.items():
            dev, test = own if isinstance(own, tuple) else (None, own)
            heard = [rate is not None and generated.misheard(said, rate, len(name)) for rate in (test, dev)]
            experiment.add(name, heard[0] or None, heard[1] or None)
        parts = answer(standings(experiment.rank().results)[0], experiment.by)
        experiment.answer = " ".join(part.striptags() for part in parts)
        experiment.verdicts = {name: row["verdict"] for name, row in experiment.rows.items()}
        return experiment

    return ranking


def test_a_wide_lead_is_real_and_holds_for_the_one_speaker(run):
    result = run({"a.bad": 0.5, "a.good": 0.1, "a.worst": 0.7})
    row = result.rows["a.good"]
    assert result.verdicts == {"a.bad": "worse", "a.good": "winner", "a.worst": "worse"}
    wer = 100 * int(row["errors"]) / int(row["ref_words"])
    opening = f"a.good won on dev, and has {wer:.2f} % WER on test."
    assert result.answer.startswith(f"{opening} For these trained models, its lead is real")
    assert f"{int(row['ref_words']):,} words in 80 utterances by 1 speaker" in result.answer
    assert f"interval is {row['ci_low']} to {row['ci_high']}," in result.answer
    assert f"a.bad is {result.rows['a.bad']['wer_difference']} points behind" in result.answer
    assert "It holds for that speaker only." in result.answer


def test_the_table_of_cells_rounds_no_figure_a_second_time(run):
    figures = {"bits_per_char": "2.3450", "rtf": "0.0475"}  # of 2.34496 and 0.04746: not 2.35 and 0.048
    table = cells_table(standings([row | figures for row in run({"a.one": 0.3}).results])[0], "sentence")
    assert figures.items() <= dict(zip(table.header, table.rows[0], strict=True)).items()


def test_the_winner_is_chosen_on_dev_even_if_it_loses_on_test(run):
    result = run({"a.second": (0.4, 0.1), "a.first": (0.1, 0.4)})
    assert result.verdicts == {"a.second": "better", "a.first": "winner"}
    assert float(result.rows["a.second"]["difference_high"]) < 0
    assert "its lead does not hold: a.second is significantly better." in result.answer
    assert "the best cell is a.second" in result.answer


def test_equal_cells_are_tied_and_the_terminal_says_so(run):
    result = run({"a.one": 0.3, "a.two": 0.3, "a.worse": 0.8})
    assert result.verdicts == {"a.one": "winner", "a.two": "tied", "a.worse": "worse"}
    assert "not a clear win: the test cannot tell it from a.two." in result.answer
    assert "On dev it is level with a.two" in result.answer
    assert ranked_table(result.results).splitlines()[2].split()[::4] == ["a.two", "tied"]


def test_holm_multiplies_the_least_p_by_the_number_of_comparisons(run):
    rows = run({"a.w": (0, 0.3), "a.bb": 0.33, "a.ccc": 0.35, "a.dddd": 0.36}).rows
    least = min((row for row in rows.values() if row["p_holm"]), key=lambda row: float(row["p_bootstrap"]))
    assert float(least["p_holm"]) == pytest.approx(3 * float(least["p_bootstrap"]), rel=0.01)


def test_an_outside_system_is_tested_but_never_wins(run):
    result = run({"a.own": 0.4, "outside.both": (0.05, 0.05), "outside.test": 0.8})
    assert ranked(result.results) == ["a.own"]
    assert result.verdicts == {"a.own": "winner", "outside.both": "better", "outside.test": "worse"}
    assert "There is no other cell" in result.answer
    assert "outside.both has" in result.answer
    assert "failed" not in ranked_table(result.results)


def test_too_few_sentences_are_no_tie(run):
    result = run({"a.good": 0.1, "a.bad": 0.9}, count=3)
    assert result.verdicts["a.bad"] == "untested"
    assert "The test set is too small" in result.answer


def test_a_difference_by_sentence_is_untested_by_three_speakers(run):
    result = run({"a.good": 0.1, "a.bad": 0.5}, speakers=3, by="speaker")
    assert (result.verdicts["a.bad"], result.rows["a.bad"]["speakers"]) == ("untested", "3")
    assert "Speakers were resampled" in result.answer
    row, why = result.rows["a.bad"], "an interval of a difference needs at least 6 named speakers"
    assert row["ci_low"] and (row["difference_low"], row["no_interval"]) == ("", why)
    assert why in result.report().page.read_text(encoding="utf-8")


@pytest.mark.parametrize("speakers", [1, 0])
def test_one_speaker_or_none_gives_no_interval_by_speaker(run, speakers):
    result = run({"a.good": 0.1, "a.bad": 0.5}, speakers=speakers, by="speaker")
    assert result.rows["a.good"]["ci_low"] == result.rows["a.bad"]["p_holm"] == ""
    why = "an interval needs at least 2 named speakers"
    assert result.rows["a.good"]["no_interval"] == result.rows["a.bad"]["no_interval"] == why
    assert why in result.answer and why in ranked_table(result.results)
    table = {"title": "t", "rows": {"Good": {"": "good"}}, "columns": ["wer", "ci_low"], "baseline": None}
    result.report({"mine": table})
    assert all(
        why in (result.root / f"report/tables/{name}.tex").read_text() for name in ("cells.test", "mine")
    )


def test_a_weight_at_its_limit_is_shown_wherever_its_cell_is(generated, tmp_path):
    said = generated.sentences(20)
    experiment = generated.Experiment(tmp_path, said)
    tuned = {"a.free": ({"lm_weight": 12}, []), "a.stuck": ({"lm_weight": 400, "tags.pos": 20}, ["tags.pos"])}
    for number, (name, (weights, at_limit)) in enumerate(tuned.items()):
        for subset in experiment.sets:
            write_json(tmp_path / f"score/{number}/{subset}/weights.json", weights)
        write_json(tmp_path / f"score/{number}/dev/tuning.json", {"points": [], "at_limit": at_limit})
        experiment.add(name, generated.misheard(said, 0.2 + number / 5))
    table = {"title": "t", "rows": {"Stuck": {"": "stuck"}}, "columns": ["wer"], "baseline": None}
    experiment.rank().report({"mine": table})

    stuck = "lm_weight=400, tags.pos=20"  # The first was kept from the lattices.
    assert [row["at_limit"] for row in experiment.results] == ["", stuck, "", stuck]
    terminal = ranked_table(experiment.results)
    assert [line.endswith("*") for line in terminal.splitlines()[1:3]] == [False, True]
    assert [row["at_limit"] for row in read_results(tmp_path / "report/tables/cells.test.tsv")] == ["", stuck]
    mine = (tmp_path / "report/tables/mine.md").read_text()
    for shown in (terminal, experiment.page.read_text(encoding="utf-8"), mine):
        assert f"a.stuck ({stuck})" in shown.replace("\\", "") and "a.free (lm" not in shown


def test_utterances_that_are_their_own_speakers_are_not_counted_as_speakers(run, generated):
    result = run({"a.only": 0.2}, speakers=list(generated.sentences(80)))
    assert result.rows["a.only"]["speakers"] == ""
    assert "speaker" not in result.answer


def test_a_winner_that_failed_on_test_is_not_replaced(generated, tmp_path):
    said = generated.sentences(20)
    experiment = generated.Experiment(tmp_path, said).add("a.best", said)
    experiment.add("a.other", generated.misheard(said, 0.3)).cells[0]["scores"]["test"] = None
    assert experiment.rank().rows["a.other"]["verdict"] == ""
    assert "won on dev, but failed on test" in experiment.report().page.read_text(encoding="utf-8")


def test_a_combination_wins_and_each_set_shows_its_paired_test_against_an_outside_system(run):
    result = run({"a.one": 0.4, "a.combination.all": 0.1, "a.two": 0.3, "outside.other": (0.2, 0.2)})
    row, terminal = result.rows["outside.other"], ranked_table(result.results)
    assert result.verdicts["a.combination.all"] == "winner"
    assert f"The best single system on dev, a.two, has {result.rows['a.two']['wer']} %" in result.answer
    assert terminal.endswith("Chosen on dev: a.combination.all\nThe best single system on dev: a.two")
    figures = f"points (95 % interval {row['difference_low']} to {row['difference_high']}; p "
    assert f"significantly worse, by {row['wer_difference']} {figures}" in result.answer
    assert f"outside.other less the winner: +{row['wer_difference']} {figures}" in terminal


def test_a_rescored_outside_system_may_win_and_so_may_a_plain_one_among_its_like(generated, tmp_path):
    said = generated.sentences(20)
    experiment = generated.Experiment(tmp_path, said).add("outside.late", said)  # It has no dev.
    for name, rate in {"outside.other": 0.5, "outside.own": 0.1, "outside.own.lm": 0.3}.items():
        experiment.add(name, heard := generated.misheard(said, rate), heard)
    assert ranked(experiment.rank().results)[0] == "outside.own"
    experiment.cells[-1]["labels"]["rescoring"] = "neural"
    assert ranked(experiment.rank().results) == ["outside.own.lm"]
    assert experiment.rows["outside.own"]["verdict"] == "better"
    assert "does not compete: outside.own" in ranked_table(experiment.results)
    table = {"title": "t", "rows": {"LM": {"": "outside.own.lm"}}, "columns": ["wer"], "baseline": None}
    assert "ahead of the winner" in experiment.report({"mine": table}).page.read_text(encoding="utf-8")
    wer = experiment.rows["outside.own.lm"]["wer"]
    assert f"| test | LM | {wer} |" in (tmp_path / "report/tables/mine.md").read_text()


def test_an_outside_system_that_lacks_a_set_does_not_win_among_its_like(generated, tmp_path):
    said = generated.sentences(20)
    experiment = generated.Experiment(tmp_path, said, sets=("test", "test_far"))
    for name, rate in {"outside.bad": 0.6, "outside.fair": 0.3, "outside.part": 0.05}.items():
        experiment.add(name, heard := generated.misheard(said, rate), heard)
    del experiment.cells[-1]["scores"]["test_far"]
    results = experiment.rank().results
    winners = [(row["set"], row["cell"]) for row in results if row["verdict"] == "winner"]
    assert winners == [(subset, "outside.fair") for subset in experiment.sets]
    assert "a system that lacks a set does not compete: outside.part" in ranked_table(results)
    finding = answer(standings(results)[1], "sentence").finding.striptags()
    assert finding.startswith("From outside the grid, outside.bad has") and "significantly worse" in finding

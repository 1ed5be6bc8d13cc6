"""The last stage of a real run."""

import json
import re

import pytest

import morphgrid
from morphgrid.engine.task import Source
from morphgrid.errors import UserError
from morphgrid.files import read_json, read_table, write_lines, write_table
from morphgrid.pipeline import folders
from morphgrid.pipeline.results.outside import ReadOutside
from morphgrid.recipe.loading import load_recipe
from morphgrid.report.results import read_results


def test_the_run_ends_with_a_page_that_names_the_winner(small):
    frame = morphgrid.load_results(small.exp)
    dev, test = frame[frame.set == "dev"], frame[frame.set == "test"]
    winner = dev.cell[dev.errors.idxmin()]
    assert list(test.cell[test.verdict == "winner"]) == [winner]
    assert set(test.speakers) == {1}
    assert str(small.exp / "report.html") in small.first.stdout
    page = (small.exp / "report.html").read_text(encoding="utf-8")
    assert f'<h1><span class="cell">{winner}</span> won on dev' in page
    assert read_json(small.exp / "provenance.json")["checksums"]["festvox-ru"] in page
    plots = {path.stem for path in (small.exp / "report/figures").glob("*.pdf")}
    assert plots == {"wer.test", "matrix.test", "costs.test", "errors.test", "tuning"}


def test_only_sub_words_make_non_words_and_recall_unseen_ones(small):
    rows = {row["cell"]: row for row in read_results(small.exp / "report/tables/errors.test.tsv")}
    for column in ("Non-word", "Unseen words recalled"):
        assert float(rows["tri3.word.kn3"][column]) == 0 < float(rows["tri3.syllable.kn4"][column])


def test_a_tuning_curve_is_lowest_at_the_weight_chosen(small):
    row = small.rows["tri3.syllable.kn4", "dev"]
    curves = read_json(small.exp / "score/tri3.syllable.kn4/dev/curves.json")
    assert [curve["weight"] for curve in curves] == ["lm_weight", "word_penalty"]
    for curve in curves:
        rates = dict(curve["points"])
        assert (
            rates[float(row[curve["weight"]])]
            == min(rates.values())
            == pytest.approx(float(row["wer"]), abs=0.005)
        )


def test_outside_hypotheses_are_a_row_and_outlive_their_file(small, tmp_path):
    run, file = small.copy(tmp_path / "exp"), tmp_path / "whisper.jsonl"
    said = read_table(run.exp / "data/dev/text") | read_table(run.exp / "data/test/text")
    lines = [
        {"audio_filepath": f"wav/{name}.wav", "text": f"{' '.join(said[name]).capitalize()}."}
        for name in said
    ]
    write_lines(file, map(json.dumps, lines[:-1]))
    setting = ("--set", f"outside.whisper.test={file}")
    assert "1 utterances" in run("--stage", "8", *setting).stderr
    row = run.rows["outside.whisper", "test"]
    assert (int(row["errors"]), row["verdict"]) == (len(list(said.values())[-1]), "better")
    assert ("outside.whisper", "dev") not in run.rows
    file.unlink()
    assert run("--stage", "10", "--dry-run", *setting).stdout.startswith("0 of")


def test_outside_columns_pick_each_recogniser_from_one_table(small, tmp_path):
    run, said = small.copy(tmp_path / "exp"), read_table(small.exp / "data/test/text")
    lines = [f"{name},{' '.join(w)},{' '.join(w[1:])},{' '.join(w[2:])}" for name, w in said.items()]
    write_lines(tmp_path / "both.csv", ["id,text,large,tiny", *lines])
    run.recipe = tmp_path / "mine.yaml"
    recipe = [f"extends: {small.recipe}", "outside: {a: {test: both.csv}, b: {test: both.csv}}"]
    write_lines(run.recipe, [*recipe, "outside_columns: {a: large, b: tiny}"])
    run("--stage", "8")
    assert [int(run.rows[f"outside.{name}", "test"]["errors"]) / len(said) for name in "ab"] == [1, 2]
    assert "outside.b" in (run.exp / "report.html").read_text(encoding="utf-8")


def test_a_page_that_fails_leaves_the_results(small, tmp_path, monkeypatch):
    run = small.copy(tmp_path / "exp")
    monkeypatch.setenv("MPLBACKEND", "no such backend")
    table = ("--set", "tables.new={title: New, rows: {Words: word.kn3}}")
    assert "Task report failed" in run("--stage", "10", *table, status=1).stderr
    assert run.rows == small.rows
    assert "This report is out of date" in (run.exp / "report.html").read_text(encoding="utf-8")


def read_outside(folder, file, column=None):
    data = folders.Speech(folder / "data")
    ReadOutside(file=Source(folder / file), language="ru", data=data, subset="test", column=column).make(
        folder
    )


def test_outside_hypotheses_go_by_the_ids_that_the_corpus_gave(tmp_path):
    write_table(tmp_path / "data/test/text", {"ann-1": ["да"], "a_2": ["да"], "b_2": ["да"]})
    write_table(tmp_path / "data/train/text", {"bob-9": ["да"]})
    renamed = ["ann-1\t1\tann", "bob-9\t9\tbob", "a_2\t2\ta", "b_2\t2\tb"]
    write_lines(tmp_path / "data/renamed.tsv", ["utterance\tgiven_id\tgiven_speaker", *renamed])

    def read(*lines):
        write_lines(tmp_path / "heard.txt", lines)
        read_outside(tmp_path, "heard.txt")
        return read_table(tmp_path / "words.txt")

    assert read("1 Ещё 2!", "9 нет", "b_2 да") == {"ann-1": ["еще", "два"], "b_2": ["да"]}
    faults = {
        "holds no utterance of the set": ["9 нет"],
        "could be 'a_2' or 'b_2'": ["1 да", "2 да"],
        "no reference has the id '77'": ["1 да", "77 да"],
        "2 columns of text: text, mine.*outside_columns": ["id,text,mine", "1,да,нет"],
    }
    for cause, lines in faults.items():
        with pytest.raises(UserError, match=cause):
            read(*lines)
    read_outside(tmp_path, "heard.txt", column="mine")
    assert read_table(tmp_path / "words.txt") == {"ann-1": ["нет"]}


def test_outside_digits_in_a_folder_are_read_as_the_reference_has_them(tmp_path):
    write_table(tmp_path / "data/test/text", {"u1": ["без", "второй"]})
    write_lines(tmp_path / "whisper/u1.txt", ["Без 2."])
    read_outside(tmp_path, "whisper")
    assert read_table(tmp_path / "words.txt") == {"u1": ["без", "второй"]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("outside: {w: {tset: a.txt}}", "'tset' is not in the sets. Did you mean 'test'?"),
        ("outside: {w: {dev: a.txt}}", "give its hypotheses for a test set"),
        ("published: {t: {source: s, data: d, columns: [a, b], rows: {test x: '1'}}}", "give 2 figures"),
    ],
)
def test_a_mistake_in_the_reports_keys_is_named(tmp_path, text, message):
    write_lines(tmp_path / "mine.yaml", ["extends: demo", text])
    with pytest.raises(UserError, match=re.escape(message)):
        load_recipe(tmp_path / "mine.yaml")

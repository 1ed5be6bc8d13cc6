import pytest
from typer.testing import CliRunner

from morphgrid.cli.main import app
from morphgrid.errors import UserError
from morphgrid.files import own_lines, read_json, write_json, write_lines

TRAIN = ["Talossa on autot ja autossa on talot.", "", "Kalassa on kalat, talossakin on."] * 3


@pytest.fixture
def segment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines(tmp_path / "train", TRAIN)
    write_lines(tmp_path / "test", [TRAIN[0], "Öljyssä autokin"])
    write_lines(tmp_path / "cuts", ["talo@@ ssa auto@@ t on"])

    def run(line):
        result = CliRunner().invoke(app, ["segment", *line.split()], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout.splitlines()

    return run


@pytest.mark.parametrize(
    "unit", ["bpe --size 25", "sentencepiece --size 20", "morfessor --pieces 12", "given --morphs cuts"]
)
def test_a_saved_segmenter_cuts_another_file_as_it_cut_its_own(segment, tmp_path, unit):
    trained = segment(f"--language fi --unit {unit} --save first train")
    (tmp_path / "cuts").unlink()
    (tmp_path / "first").rename(tmp_path / "moved")
    known, new = segment("--segmenter moved test")
    assert known == trained[0]
    assert "+ +" in known
    assert new.replace("+ +", "") == "öljyssä autokin"


def test_a_saved_segmenter_keeps_its_marks_and_replacements(segment, tmp_path):
    write_lines(tmp_path / "said.tsv", ["öljyssä\ttalossa"])
    options = "--unit given --morphs cuts --unlisted whole --marks tag --replacements said.tsv"
    segment(f"--language fi {options} --save kept train")
    (tmp_path / "said.tsv").unlink()
    assert segment("--segmenter kept test")[1] == "<w> talo ssa <w> autokin <w>"


def test_a_silent_piece_joins_its_neighbour_in_a_new_word_too(segment, tmp_path):
    write_lines(tmp_path / "train", ["кот"])
    write_lines(tmp_path / "test", ["Конь"])
    segment("--language ru --unit grapheme --marks right --save kept train")
    assert segment("--segmenter kept test") == ["к+ о+ нь"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "Give --language and --unit, or"),
        ("--language fi --unit given", "needs --morphs"),
        ("--language fi --unit bpe --pieces 9", "has no --pieces"),
        ("--language fi --unit word --save kept", "not an empty folder"),
        ("--segmenter kept --fold a", "--fold needs --exp"),
        ("--segmenter kept --size 9", "Leave out --size"),
        ("--segmenter kept --language ru", "is for the language 'fi'"),
        ("--segmenter .", "it has no segmenter.json"),
        ("--segmenter nowhere", "no such folder"),
        ("--exp kept --unit word", "no finished experiment"),
    ],
)
def test_a_mistake_is_named(segment, options, cause):
    segment("--language fi --unit word --save kept train")
    with pytest.raises(UserError, match=cause):
        segment(f"{options} test")


def test_a_damaged_or_newer_segmenter_is_refused(segment, tmp_path):
    segment("--language fi --unit bpe --save kept train")
    index = tmp_path / "kept/segmenter.json"
    for damage, cause in [
        (lambda: (tmp_path / "kept/segmenter/sentencepiece.model").write_bytes(b""), "model is missing or"),
        (lambda: write_json(index, read_json(index) | {"format": 2}), "saved by a newer morphgrid"),
        (lambda: write_lines(index, list(own_lines(index))[:2]), "is damaged"),
    ]:
        damage()
        with pytest.raises(UserError, match=cause):
            segment("--segmenter kept test")

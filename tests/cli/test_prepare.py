"""`morphgrid init` and `morphgrid validate` on small corpora."""

from pathlib import Path

import numpy as np
import pytest
import soundfile
import yaml
from typer.testing import CliRunner

from morphgrid.cli.main import app
from morphgrid.files import own_lines, write_lines


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def corpus(texts, rates=(16000,)):
    write_lines(Path("c/t.csv"), ["file,text,who", *(f"u{n}.wav,{text},a" for n, text in enumerate(texts))])
    for n in range(len(texts)):
        soundfile.write(f"c/u{n}.wav", 0.3 * np.sin(np.arange(9000) / 5), rates[n % len(rates)])


def morphgrid(*arguments):
    return CliRunner().invoke(app, arguments)


@pytest.mark.parametrize(("rates", "chosen"), [([8000], 8000), ([44100], 16000), ([8000, 48000], 8000)])
def test_init_takes_the_sample_rate_from_the_audio(rates, chosen):
    corpus(["да", "нет"], rates)
    assert yaml.safe_load(morphgrid("init", "c", "--language", "ru").stdout)["features"] == {
        "sample_rate": chosen
    }


@pytest.mark.parametrize(("text", "code"), [("мы были дома", "ru"), ("żółw był tu", "pl")])
def test_init_says_which_language_it_sees(text, code):
    corpus([text])
    result = morphgrid("init", "c")
    assert yaml.safe_load(result.stdout)["language"] == code
    assert "the language is" in result.stderr


@pytest.mark.parametrize("text", ["ми були вдома і спали", "мы былі дома", "аз съм тук", "sono a casa"])
def test_init_asks_for_any_other_language(text):
    corpus([text])
    assert "--language" in str(morphgrid("init", "c").exception)


def test_init_names_unused_columns_and_the_cost_of_having_no_speakers():
    corpus(["да"])
    result = morphgrid("init", "c", "--language", "ru")
    assert "unused columns: who" in result.stderr
    assert "both train and test" in result.stderr


def test_validate_reads_a_given_segmentation_in_a_language_without_rules():
    corpus([f"talossa {'on ' * n}" for n in range(30)])
    morphgrid("init", "c", "--language", "fi", "--out", "my.yaml")
    write_lines(Path("cuts.tsv"), ["talossa\ttalo ssa", "autossa\tauto lla"])
    command = ["validate", "--recipe", "my.yaml", "--set", "units.own={kind: given, morphs: cuts.tsv}"]
    result = morphgrid(*command)
    assert "cuts.tsv:2: the pieces do not spell 'autossa'" in f"{result.output} {result.exception}"
    write_lines(Path("cuts.tsv"), ["talossa\ttalo ssa"])
    assert morphgrid(*command).exit_code == 0


def test_validate_counts_by_cause_and_lists_all_in_a_file():
    corpus([f"дом {n}" for n in range(30)])
    for n in range(10):
        Path(f"c/u{n}.wav").unlink() if n < 8 else Path(f"c/u{n}.wav").write_bytes(b"")
    morphgrid("init", "c", "--language", "ru", "--out", "my.yaml")
    output = morphgrid("validate", "--recipe", "my.yaml").stdout
    assert "  8: its recording … is missing\n" in output
    assert "  2: its recording … is empty\n" in output
    assert output.count(".wav is missing") == 3
    assert "share an unknown number of speakers" in output
    rows = [line.split("\t") for line in own_lines(Path("exp/my.left_out.tsv"))][1:]
    assert sorted(row[0] for row in rows) == [f"u{n}" for n in range(10)]
    assert "not overwritten" in str(
        morphgrid("validate", "--recipe", "my.yaml", "--out", "c/t.csv").exception
    )


def test_validate_applies_the_recipes_replacements_to_speech_and_text():
    corpus([f"зз {word}" for word in ("дом", "кот", "лес")])
    write_lines(Path("book.txt"), ["Там жж."])
    write_lines(Path("said.tsv"), ["зз\tрека", "жж\tрека"])
    morphgrid("init", "c", "--language", "ru", "--text", "book.txt", "--out", "my.yaml")
    options = ["--set", "replacements=said.tsv", "--set", "text.transcripts=false"]
    assert "test: OOV rate 50.0 %" in morphgrid("validate", "--recipe", "my.yaml", *options).stdout

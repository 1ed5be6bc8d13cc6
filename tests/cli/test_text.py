import pytest
from typer.testing import CliRunner

from morphgrid.cli.main import app


@pytest.fixture
def command(tmp_path):
    def run(line, text):
        (tmp_path / "text").write_text(text, encoding="utf-8")
        result = CliRunner().invoke(app, [*line.split(), "--language", "ru", str(tmp_path / "text")])
        assert result.exit_code == 0, result.output
        return result.stdout.splitlines()

    return run


def test_normalize(command):
    assert command("normalize", "Ещё 2 дня. Кто-то спит!") == ["еще два дня", "кто то спит"]


def test_g2p_follows_a_stress_mark(command):
    expected = ["просьба\tp r o1 zj b a0", "замо́к\tz a0 m o1 k", "жару́\tzh a0 r u1", "чём\tch o1 m"]
    assert command("g2p", "просьба\nзамо́к\nжару́ чём") == expected


def test_g2p_keeps_apart_two_marks_on_one_word(command):
    assert command("g2p", "за́мок замо́к") == ["за́мок\tz a1 m a0 k", "замо́к\tz a0 m o1 k"]


def test_g2p_gives_an_unmarked_homograph_every_reading(command):
    assert sorted(command("g2p", "замок")) == ["замок\tz a0 m o1 k", "замок\tz a1 m a0 k"]


def test_segment(command):
    assert command("segment --unit syllable --marks right", "Корова и кот") == ["ко+ ро+ ва и кот"]


def test_tag(command):
    assert command("tag --tagset pos", "Он читает книгу\n\nмы спим") == ["PRON VERB NOUN", "", "PRON VERB"]


def test_a_word_of_over_100_letters_is_left_out_and_cuts_its_sentence(command):
    longest = "ма" * 49 + "ма\N{COMBINING ACUTE ACCENT}"
    assert command("normalize", f"Вот {longest} и ш{longest} тут") == [f"вот {'ма' * 50} и", "тут"]

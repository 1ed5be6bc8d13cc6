import pytest

from morphgrid.errors import UserError
from morphgrid.languages import load_language
from morphgrid.pipeline.units.settings import Unit
from morphgrid.units.morph_dictionary import read_morph_dictionary
from morphgrid.units.segmenter import Segmenter

RUSSIAN = load_language("ru")


@pytest.fixture
def read(tmp_path):
    def run(text):
        (tmp_path / "morphs").write_text(text, encoding="utf-8")
        return read_morph_dictionary(tmp_path / "morphs", RUSSIAN)

    return run


def test_given_cuts_replace_the_analysers(read, tmp_path):
    _, passed_over = read(
        "Приёмы\tпри:PREF/ём:ROOT/ы:END\n\nбоящийся\tбо:ROOT/ящ:SUFF/ий:END/ся:POSTFIX\nиз-за\tиз:ROOT/-:HYPH/за:ROOT\n"
    )
    assert passed_over == 1
    for prefixes, expected in [(True, "при ем ы"), (False, "прием ы")]:
        unit = Unit.parse({"kind": "morpheme", "prefixes": prefixes, "morphs": tmp_path / "morphs"})
        Segmenter(tmp_path / "model", RUSSIAN, unit).train({})
        segmenter = Segmenter(tmp_path / "model", RUSSIAN, unit)
        cuts = segmenter.cut(["приемы", "коровы", "боящийся"])
        assert [" ".join(morph.text for morph in cut) for cut in cuts] == [expected, "коров ы", "боящ ийся"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [("кот", "expected word"), ("кот\tкит:ROOT", "do not spell"), ("кот\tкот:RUT", "unknown type RUT")],
)
def test_a_wrong_line_is_named(read, line, cause):
    with pytest.raises(UserError, match=f"morphs:2: .*{cause}"):
        read(f"дом\tдом:ROOT\n{line}\n")


def test_a_spreadsheets_export_reads_like_the_clean_file(read):
    saved, _ = read('Словарь морфем;;\r\n;;\r\n"хлеба";"хлеб:ROOT/а:END";12\r\n')
    assert saved == read("хлеба\tхлеб:ROOT/а:END")[0]
    with pytest.raises(UserError, match="has no line"):
        read("хлеба хлеб-а")

import pytest

from morphgrid.corpora.text_formats.tei import paragraphs
from morphgrid.errors import UserError


def read(tmp_path, body):
    header = "<teiHeader><p>Издание</p></teiHeader>"
    text = f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{header}<text><body>{body}</body></text></TEI>'
    (tmp_path / "a.xml").write_text(text, encoding="utf-8")
    return [" ".join(paragraph.split()) for paragraph in paragraphs(tmp_path / "a.xml", ())]


def test_a_play_gives_only_its_spoken_lines(tmp_path):
    speech = "<sp><speaker>Один</speaker><lg><l>Купил я <stage>(кричит)</stage>эту</l><l>шубу.</l></lg></sp>"
    assert read(tmp_path, f"<head>Действие</head><p>Кабак.</p>{speech}") == ["Купил я эту шубу."]


def test_prose_gives_its_paragraphs_without_notes(tmp_path):
    assert read(tmp_path, "<p>Он <hi>у</hi>шёл<note>Прим.</note>.</p><p>Да.</p>") == ["Он ушёл.", "Да."]


def test_deep_nesting_is_refused(tmp_path):
    with pytest.raises(UserError, match=r"a\.xml:1"):
        read(tmp_path, "<div>" * 5000 + "</div>" * 5000)

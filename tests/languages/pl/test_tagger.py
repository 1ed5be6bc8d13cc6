import pytest

from morphgrid.languages import load_language
from morphgrid.languages.base import Tag

POLISH = load_language("pl")


@pytest.mark.parametrize(
    "cut",
    ["zrobił em", "zrobił by m", "żeby śmy", "miał em", "do ń", "coś", "czym", "oddziałem", "adam", "qwxem"],
)
def test_words_are_segmented_as_in_nkjp(cut):
    assert POLISH.segments(cut.replace(" ", "")) == cut.split()


@pytest.mark.parametrize(
    ("segment", "tag"),
    [
        ("się", "qub"),
        ("okno", "subst:sg:acc:n"),
        ("polsku", "adjp"),
        ("dwoje", "numcol:pl:nom:n:rec"),
        ("śmy", "aglt:pl:pri:imperf:nwok"),
        ("krakowie", "subst:sg:loc:m3"),
    ],
)
def test_analyses_are_nkjp_tags(segment, tag):
    assert tag in POLISH.analyses(segment)


def test_a_preposition_governs_and_an_adjective_agrees():
    assert POLISH.tag([["w", "dużym", "domu"]])[0] == [
        Tag("prep", case="loc"),
        Tag("adj", "m3", "sg", "loc"),
        Tag("subst", "m3", "sg", "loc"),
    ]


def test_every_segment_gets_a_tag():
    assert POLISH.analyses("qwx") == []
    assert [len(tags) for tags in POLISH.tag([[], ["qwx"], ["kot", "śpi"] * 1000])] == [0, 1, 2000]

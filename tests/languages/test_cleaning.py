import unicodedata
from collections import Counter

from morphgrid.languages.cleaning import GAP, decode, strip_marks


def test_polish_decodes_to_its_plain_spelling():
    counts = Counter()
    assert (
        decode(unicodedata.normalize("NFD", "sąd\xa0naj\xadwyż\u200bszy &amp;oacute;w"), counts)
        == "sąd najwyższy ów"
    )
    assert counts.total() == 1


def test_an_ampersand_that_starts_no_entity_stays():
    counts = Counter()
    assert decode("a&copy b &nosuch; c", counts) == "a&copy b &nosuch; c"
    assert not counts


def test_a_special_symbol_leaves_a_gap_and_a_footnote_mark_none():
    left_out = []
    assert strip_marks("dom[1] <unk> las", left_out).split() == ["dom", GAP, "las"]
    assert left_out == [("special symbol", "<unk>"), ("footnote mark", "[1]")]

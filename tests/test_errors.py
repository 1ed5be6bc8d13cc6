import pytest

from morphgrid.errors import UserError, close_name, nearest
from morphgrid.languages import load_language

NAMES = ["word", "syllable", "morpheme", "morfessor", "sentencepiece", "kneser-ney", "kn3", "tri3.word.wb4"]


@pytest.mark.parametrize(
    ("wrong", "meant"),
    [
        ("wrod", "word"),
        ("words", "word"),
        ("sylable", "syllable"),
        ("MORFESOR", "morfessor"),
        ("morphessor", "morfessor"),
        ("Sentence_Piece", "sentencepiece"),
        ("sentence", "sentencepiece"),
        ("Kneser Ney", "kneser-ney"),
        ("kn4", "kn3"),
        ("word.wb4", "tri3.word.wb4"),
    ],
)
def test_a_mistyped_or_shortened_name_is_recognised(wrong, meant):
    assert close_name(wrong, NAMES) == meant


@pytest.mark.parametrize("wrong", ["bpe", "grapheme", "phoneme", "wordpiece", "x", "", "(", "tri3.bpe.wb4"])
def test_a_name_that_is_close_to_none_gets_only_the_valid_ones(wrong):
    assert nearest(wrong, NAMES) == f"Valid: {', '.join(NAMES)}."


def test_many_valid_names_are_counted_and_not_listed():
    names = [f"cell{number}" for number in range(100)]
    counted = "There are 100 valid names, such as cell0, cell1, cell2, cell3, cell4."
    assert nearest("best", names) == counted
    assert nearest("clel77", names) == f"Did you mean 'cell77'? {counted}"


@pytest.mark.parametrize("name", ["Rumanian", "Polynesian", "Plautdietsch"])
def test_another_language_is_not_taken_for_one_that_starts_alike(name):
    with pytest.raises(UserError, match="Give two or three small letters"):
        load_language(name)

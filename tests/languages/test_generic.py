from collections import Counter

import pytest

from morphgrid.errors import UserError
from morphgrid.languages import load_language

UKRAINIAN = load_language("uk")


def test_words_are_runs_of_letters_and_what_cannot_be_read_cuts_the_sentence():
    left_out = Counter()
    text = "Сім’я з'їла 5 яблук, будь-які! <s> Хлі\u00adб&nbsp;є[1]. हिन्दी a+b"
    assert list(map(" ".join, UKRAINIAN.sentences(text, left_out))) == [
        "сім'я з'їла",
        "яблук будь які",
        "хліб є",
        "हिन्दी",
    ]
    assert left_out["number or symbol"] == 2


@pytest.mark.parametrize("text", ["з'їла 5 яблук", "так [шум] ні", "так <unk>"])
def test_a_transcript_loses_no_word_silently(text):
    with pytest.raises(UserError, match="cannot read"):
        UKRAINIAN.transcript(text)


@pytest.mark.parametrize("code", ["rus", "RU", "Russian", "ru_RU"])
def test_another_name_for_russian_is_not_taken_for_an_unknown_language(code):
    with pytest.raises(UserError, match="Did you mean 'ru'"):
        load_language(code)

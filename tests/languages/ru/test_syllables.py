import random

import pytest

from morphgrid.languages.ru import Russian

RUSSIAN = Russian()


@pytest.mark.parametrize(
    "split",
    [
        "мо-ло-ко",
        "се-стра",
        "о-кно",
        "кар-та",
        "вол-на",
        "лам-па",
        "май-ка",
        "рай-он",
        "пись-мо",
        "подъ-езд",
        "семь-я",
        "а-э-ро-порт",
        "вздрог",
        "в",
    ],
)
def test_an_onset_is_as_long_as_sonority_allows(split):
    assert "-".join(RUSSIAN.syllables(split.replace("-", ""))) == split


def test_syllables_join_to_the_word_and_hold_one_vowel_each():
    rng = random.Random(0)
    for _ in range(2000):
        word = "".join(rng.choices(RUSSIAN.alphabet, k=rng.randint(1, 12)))
        pieces = RUSSIAN.syllables(word)
        vowels = [sum(letter in "аеиоуыэюя" for letter in piece) for piece in pieces]
        assert "".join(pieces) == word
        assert vowels == [0] or set(vowels) == {1}
        assert not any(piece[0] in "йьъ" for piece in pieces[1:])

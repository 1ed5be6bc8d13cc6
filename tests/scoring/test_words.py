import unicodedata

import pytest

from morphgrid.scoring.words import scored_words


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Ёлка  ЕЩЁ\tмой", "елка еще мой"),
        ("за́мок сѐло всё́ вол+ос", "замок село все волос"),
        ("из-за кто‑то - -", "из за кто то"),
        ("Prośba ŻÓŁĆ koń", "prośba żółć koń"),
        ("", ""),
    ],
)
def test_words_are_folded_for_scoring(text, words, form):
    assert scored_words(unicodedata.normalize(form, text)) == words.split()

import random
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


def test_a_word_is_folded_alike_whatever_else_its_text_holds():
    """A hyphen takes a text past the quick test for having nothing to fold."""
    rng, signs = random.Random(0), [*"аеиійяeaΣ +", *map(chr, [*range(0x300, 0x346), *range(0x400, 0x460)])]
    for word in ("".join(rng.choices(signs, k=2)) for _ in range(30_000)):
        assert scored_words(word) == scored_words(f"{word} -"), ascii(word)

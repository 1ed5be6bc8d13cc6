import random

import pytest

from morphgrid.errors import UserError
from morphgrid.languages import load_language
from morphgrid.lexicons.aligned import read_aligned, write_aligned
from morphgrid.lexicons.letter_alignment import align_lexicon
from morphgrid.lexicons.supplied import read_lexicon

RUSSIAN = load_language("ru")


def test_kaldi_and_sphinx_habits_are_understood(tmp_path):
    path = tmp_path / "lexicon"
    path.write_text(
        "<UNK> spn\n!SIL sil\nЕЩЁ j e sch o\nеще(2) 0.5\tsch o\n\nиз-за i z a\n", encoding="utf-8"
    )
    lexicon, left_out = read_lexicon(path, RUSSIAN)
    assert lexicon == {"еще": {("j", "e", "sch", "o"): 1, ("sch", "o"): 0.5}}
    assert left_out == ["<UNK>", "!SIL", "из-за"]


def test_a_word_without_phones_is_named_by_its_line(tmp_path):
    (tmp_path / "lexicon").write_text("да d a\nнет\n", encoding="utf-8")
    with pytest.raises(UserError, match="lexicon:2"):
        read_lexicon(tmp_path / "lexicon", RUSSIAN)


def test_the_letters_phones_are_learnt_from_the_lexicon(tmp_path):
    sounds = {"я": ("j", "a"), "ь": (), **{letter: (letter.upper(),) for letter in "кротилнус"}}
    rng = random.Random(0)
    words = {"к" + "".join(rng.choices(list(sounds), k=rng.randint(1, 7))) for _ in range(300)}
    lexicon = {word: {sum((sounds[letter] for letter in word), ()): 1.0} for word in sorted(words)}
    write_aligned(tmp_path / "aligned", align_lexicon(lexicon | {"к": {("K", "a", "K", "a"): 1.0}}))
    aligned = dict(read_aligned(tmp_path / "aligned"))
    assert aligned.pop("к")[0].letters == (("K", "a", "K", "a"),)
    assert {word: variants[0].letters for word, variants in aligned.items()} == {
        word: tuple(map(sounds.get, word)) for word in words
    }

import random

from morphgrid.engine.task import Source
from morphgrid.files import read_table
from morphgrid.languages import load_language
from morphgrid.lexicons.given import write_given_phones
from morphgrid.lexicons.pronouncer import Pronouncer
from morphgrid.lexicons.supplied import read_lexicon
from morphgrid.pipeline.data.lexicon import ChoosePhones

RUSSIAN = load_language("ru")


def test_given_phones_without_their_pauses_are_a_supplied_lexicon_with_weights(tmp_path):
    written = ["sil | d a | m 1 | sil", "d a # m 1 SIL", "d a sp|m 1", "d @ | m 1"]
    write_given_phones(tmp_path, {f"u{n}": (["да", "мы"], phones) for n, phones in enumerate(written)})
    assert read_table(tmp_path / "text.phones")["u0"] == ["d", "a", "m", "1"]
    ChoosePhones(language="ru", kind="supplied", lexicon=Source(tmp_path / "lexicon.txt")).make(tmp_path)
    entries = Pronouncer(tmp_path).pronounce(["да", "мы"])
    assert [(variant.phones, variant.probability) for _, variants in entries for variant in variants] == [
        (("d", "a"), 0.75),
        (("d", "@"), 0.25),
        (("m", "1"), 1),
    ]


def test_phones_without_word_boundaries_are_divided_by_the_letters(tmp_path):
    sounds = {"я": ("j", "a"), "ь": (), **{letter: (letter.upper(),) for letter in "кротилнус"}}
    rng = random.Random(0)
    words = [rng.choice("кня") + "".join(rng.choices(list(sounds), k=rng.randint(1, 5))) for _ in range(100)]
    right = {word: sum((sounds[letter] for letter in word), ()) for word in words}
    sentences = [rng.sample(words, 4) for _ in range(200)]
    said = {f"u{n}": (s, " ".join(p for word in s for p in right[word])) for n, s in enumerate(sentences)}
    write_given_phones(tmp_path, said)
    assert read_lexicon(tmp_path / "lexicon.txt", RUSSIAN)[0] == {w: {p: 1} for w, p in right.items()}


def test_phones_written_without_spaces_make_no_entry(tmp_path):
    (note,) = write_given_phones(tmp_path, {"u": (["это", "наш"], "eta | naS")})
    assert ("in 1, the phones are too few" in note, read_table(tmp_path / "lexicon.txt")) == (True, {})

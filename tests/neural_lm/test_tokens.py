import random

import numpy as np
import pytest

from morphgrid.errors import UserError
from morphgrid.neural_lm.pieces import cut_bpe, train_bpe
from morphgrid.neural_lm.rows import PADDING, pack
from morphgrid.neural_lm.text import Text, split
from morphgrid.neural_lm.vocabulary import BOUNDARY, Vocabulary
from morphgrid.ngram.corpus import Corpus


def test_common_units_are_tokens_and_the_others_are_spelled():
    vocabulary = Vocabulary.of({"кот": 9, "+ы": 20, "ток": 5, "кто": 2}, size=2, least=3)
    assert vocabulary.tokens[:3] == ["", "+ы", "кот"]
    lengths = [len(vocabulary.encode([unit])) for unit in ("кот", "ток", "кто", "коё")]
    assert lengths == [1, 4, 4, 5]  # The text has no ё, which takes two bytes.


def test_no_two_texts_have_the_same_tokens():
    chance = random.Random(0)
    vocabulary = Vocabulary.of({"a": 5, "ab": 5, "b": 1, "byte": 1}, size=10, least=3)
    texts = {
        tuple("".join(chance.choices("abя字", k=chance.randint(1, 3))) for _ in range(chance.randint(0, 3)))
        for _ in range(3000)
    }
    written = {tuple(vocabulary.encode(units)) for units in texts}
    assert len(written) == len(texts)
    assert not any(BOUNDARY in tokens for tokens in written)


def test_bpe_pieces_join_to_their_word_even_with_unknown_letters():
    model = train_bpe({"кошка": 9, "кошки": 5, "мышка": 3}, 30)
    for word, pieces in cut_bpe(model, ["кошка", "мышки", "qошкa-字"]).items():
        assert "".join(pieces) == f"▁{word}"


@pytest.mark.parametrize("seed", range(8))
def test_packed_rows_predict_every_token_once_from_what_precedes_it(seed):
    chance, length = random.Random(seed), 8 + seed
    sentences = [chance.choices(range(1, 9), k=chance.choice([0, 1, 3, 5, 7, 15, 40])) for _ in range(50)]
    boundaries = np.cumsum([0, *map(len, sentences)])
    rows, places = pack(Corpus([], np.array([t for own in sentences for t in own]), boundaries), length)
    expected = [
        (before, at % length, after)
        for own in sentences
        for at, (before, after) in enumerate(zip([BOUNDARY, *own], [*own, BOUNDARY], strict=True))
    ]
    real = places != PADDING
    assert np.array_equal(real, rows[:, 2] != PADDING)
    assert list(map(tuple, rows.swapaxes(1, 2)[real][places[real].argsort()].tolist())) == expected
    follows = rows[:, 1] > 0
    assert not follows[:, 0].any()
    assert (np.diff(places)[follows[:, 1:]] == 1).all()
    assert real.mean() > 0.85


def test_a_text_counts_a_space_or_line_end_after_each_word():
    vocabulary = Vocabulary.of(dict.fromkeys("дане", 1), 10, 1)
    text = Text.of([["да", "не"], ["а"]], lambda words: {word: list(word) for word in words}, vocabulary)
    assert text.sizes() == (3, 5 + 2, len("да не\nа\n"))


def test_held_out_sentences_are_not_trained_on():
    training, held_out = split(Corpus.from_sentences([["a", "b"]] * 200), seed=0)
    assert len(held_out) == 10
    assert sorted([*training, *held_out]) == list(range(200))
    with pytest.raises(UserError, match="at least two sentences"):
        split(Corpus.from_sentences([["a"]]), seed=0)

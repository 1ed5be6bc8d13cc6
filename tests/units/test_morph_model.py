import math
import random
from collections import Counter
from itertools import chain, combinations, pairwise

import morfessor
import numpy as np
import pytest

from morphgrid.files import write_lines
from morphgrid.languages import load_language
from morphgrid.languages.base import LONGEST_WORD
from morphgrid.pipeline.units.settings import Unit
from morphgrid.units.morph_model import cut_morphs, train_morphs
from morphgrid.units.segmenter import Segmenter
from morphgrid.units.substrings import Substrings


def random_words(seed, count, letters="абв", longest=7):
    rng = random.Random(seed)
    return sorted({"".join(rng.choices(letters, k=rng.randint(1, longest))) for _ in range(count)})


def all_cuts(word):
    inner = chain.from_iterable(combinations(range(1, len(word)), size) for size in range(len(word)))
    return [[word[start:end] for start, end in pairwise([0, *places, len(word)])] for places in inner]


def texts(segmenter, words):
    return [[morph.text for morph in cut] for cut in segmenter.cut(words)]


@pytest.mark.parametrize("seed", range(3))
def test_repeated_substrings_are_expected_as_often_as_all_cuts_written_out_have_them(seed):
    words = random_words(seed, 40, "аб\U0001d11e")
    substrings = Substrings(words)
    names = substrings.spelled(np.arange(len(substrings.lengths)))
    seen = Counter(word[a:b] for word in words for a, b in combinations(range(len(word) + 1), 2))
    assert sorted(names[1:]) == sorted(name for name in seen if seen[name] > 1 or len(name) == 1)

    chances = np.append(0, np.random.default_rng(seed).random(len(names) - 1))
    chance, expected = dict(zip(names, chances, strict=True)), Counter()
    for cuts in map(all_cuts, words):
        weights = [math.prod(chance.get(piece, 0) for piece in cut) for cut in cuts]
        for cut, weight in zip(cuts, weights, strict=True):
            for piece in cut:
                expected[piece] += weight / sum(weights)
    assert substrings.expected(chances) == pytest.approx([expected[name] for name in names])


@pytest.mark.parametrize("seed", range(3))
def test_a_word_gets_the_likeliest_of_all_its_cuts(seed):
    rng, words = random.Random(seed), random_words(seed, 60, "абвг")
    model = {morph: rng.randint(1, 99) for morph in random_words(seed + 9, 30, longest=4)}

    def cost(cut):
        total = sum(model.values()) + 50
        return sum(math.log(total / model[p]) if p in model else math.inf if p[1:] else 1000 for p in cut)

    for word, cut in zip(words, cut_morphs(model, words, 50), strict=True):
        assert "".join(cut) == word
        assert cost(cut) == pytest.approx(min(map(cost, all_cuts(word))))


def test_inflected_words_are_described_as_briefly_as_by_the_library():
    rng, stems = random.Random(0), random_words(0, 150, "бвгдклмнпрстаеио")
    endings = ("", "а", "ами", "ах", "ов", "ом", "ого", "ый")
    words = sorted(
        {rng.choice(["", "", "пере"]) + rng.choice(stems) + rng.choice(endings) for _ in range(700)}
    )
    random.seed(0)
    (library := morfessor.BaselineModel()).load_data((1, word) for word in words)
    library.train_batch()

    # The library prices our morphs: a word of its own for each use, and then the true number of words.
    (ours := morfessor.BaselineModel()).load_data((n, morph) for morph, n in train_morphs(words).items())
    ours._corpus_coding.boundaries = len(words)
    assert ours.get_cost() == pytest.approx(library.get_cost(), rel=0.005)


@pytest.mark.parametrize(
    "words",
    [["я"], ["ая"], ["а" * size for size in range(1, LONGEST_WORD + 1, 9)], random_words(0, 9, longest=100)],
    ids=["a letter", "a word", "one letter repeated", "long words"],
)
def test_any_vocabulary_gives_morphs_that_spell_it(words):
    model = train_morphs(words)
    assert Counter("".join(morph * count for morph, count in model.items())) == Counter("".join(words))


def test_a_long_word_of_rare_letters_keeps_a_probability():
    rare = "".join(map(chr, range(0x4E00, 0x4E00 + LONGEST_WORD)))
    model = train_morphs([*random_words(0, 20_000, "абвгдежз", 12), rare])
    assert "".join(cut_morphs(model, [rare], 1)[0]) == rare


def test_the_model_of_release_0_5_cuts_as_it_did(tmp_path):
    write_lines(tmp_path / "morfessor.txt", ["кот", "кот ами", "ко т ик", "рот ик ами"])
    segmenter = Segmenter(tmp_path, load_language("ru"), Unit.parse({"kind": "morfessor"}))
    assert texts(segmenter, ["котик", "ротами", "юкот"]) == [["ко", "т", "ик"], ["рот", "ами"], ["ю", "кот"]]


def test_the_library_can_do_the_search(tmp_path):
    words = random_words(0, 200, "абвг")
    segmenter = Segmenter(tmp_path, load_language("ru"), Unit.parse({"kind": "morfessor", "library": True}))
    segmenter.train(dict.fromkeys(words, 1), seed=3)
    random.seed(3)
    (library := morfessor.BaselineModel()).load_data((1, word) for word in dict.fromkeys(words))
    library.train_batch(max_epochs=3)
    assert texts(segmenter, words) == list(map(library.segment, words))


@pytest.mark.parametrize("kind", ["morfessor", "morpheme", "syllable"])
def test_an_overlong_word_is_not_learnt_from_and_is_cut_in_stretches(tmp_path, kind):
    segmenter, long = Segmenter(tmp_path, load_language("ru"), Unit.parse({"kind": kind})), "переходами" * 450
    segmenter.train({long: 2, "переход": 1, "ходами": 1})
    first, cut, last = texts(segmenter, ["ход", long, "переход"])
    assert [first, last] == texts(segmenter, ["ход", "переход"])
    assert cut == texts(segmenter, [long[:LONGEST_WORD]])[0] * 45

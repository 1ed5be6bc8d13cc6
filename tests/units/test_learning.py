import random
from collections import Counter
from itertools import pairwise

import pytest
from pydantic import ValidationError

from morphgrid.languages import load_language
from morphgrid.pipeline.units.settings import Unit
from morphgrid.units import piece_models
from morphgrid.units.morph_model import train_morphs
from morphgrid.units.segmenter import Segmenter


def inflected(size):
    rng = random.Random(0)
    stems = ["".join(rng.choices("бвгдклмнпрстаеио", k=rng.randint(2, 6))) for _ in range(size // 4)]
    words = (rng.choice(stems) + rng.choice(["", "а", "ами", "ах", "ов", "ом"]) for _ in range(size))
    return dict(Counter(words).most_common())


def cuts(folder, counts, seed=0, **settings):
    segmenter = Segmenter(folder, load_language("xx"), Unit.parse(settings))
    segmenter.train(counts, seed)
    return [[morph.text for morph in cut] for cut in segmenter.cut(list(counts))]


def test_bpe_merges_the_commonest_pair_in_turn(tmp_path):
    rng = random.Random(0)  # Counts so large that no two pairs tie by chance.
    counts = {word: rng.randrange(10**6) for word in inflected(2000)}
    expected = [["▁", *word] for word in counts]
    for _ in range(merges := 12):
        pairs = Counter()
        for cut, count in zip(expected, counts.values(), strict=True):
            for pair in pairwise(cut):
                pairs[pair] += count
        best = list(pairs.most_common(1)[0][0])
        for cut in expected:
            for at in range(len(cut)):
                if cut[at : at + 2] == best:
                    cut[at : at + 2] = ["".join(best)]
    found = cuts(tmp_path, counts, kind="bpe", size=len(set("".join(counts))) + 2 + merges)
    assert found == [" ".join(cut).replace("▁", "").split() for cut in expected]


@pytest.mark.parametrize("size", [1, 10**12])
@pytest.mark.parametrize("kind", ["bpe", "sentencepiece"])
def test_any_size_gives_pieces_that_spell_the_words(tmp_path, kind, size):
    counts = inflected(50)
    assert list(map("".join, cuts(tmp_path, counts, kind=kind, size=size))) == list(counts)


@pytest.mark.parametrize("size", [30, 200, 800])
def test_morfessor_reaches_a_size_below_or_above_its_own(size):
    words = list(inflected(2000))
    assert 200 < len(train_morphs(words)) < 800
    assert 0.95 * size <= len(model := train_morphs(words, size)) <= size
    assert Counter("".join(morph * count for morph, count in model.items())) == Counter("".join(words))


def test_morfessor_says_when_the_words_do_not_allow_a_size(tmp_path):
    segmenter = Segmenter(tmp_path, load_language("xx"), Unit.parse({"kind": "morfessor", "pieces": 2}))
    segmenter.train(counts := inflected(200))
    assert segmenter.notes == [f"these words give {len(set(''.join(counts)))} morphs, and not 2"]
    with pytest.raises(ValidationError, match="Remove `library`"):
        Unit.parse({"kind": "morfessor", "pieces": 2, "library": True})


@pytest.mark.parametrize(
    "settings",
    [
        {"kind": "morfessor"},
        {"kind": "morfessor", "pieces": 50},
        {"kind": "morfessor", "library": True},
        {"kind": "sentencepiece", "size": 100},
        {"kind": "bpe", "size": 100},
    ],
    ids=str,
)
def test_a_unit_is_random_exactly_if_its_seed_changes_its_cuts(tmp_path, monkeypatch, settings):
    monkeypatch.setattr(piece_models, "LEAST_SAMPLE", 0)  # SentencePiece then learns from a sample.
    counts = {word: 20 * count for word, count in inflected(400).items()}
    first, second = (cuts(tmp_path / str(seed), counts, seed, **settings) for seed in (1, 2))
    assert (first != second) == Unit.parse(settings).is_random

import random
from itertools import combinations

import pytest
from rapidfuzz.distance import Indel

from morphgrid.scoring.alignments import align_all
from morphgrid.scoring.pairing import by_likeness


def test_a_word_stands_opposite_the_one_that_is_like_it():
    aligned = align_all({"u": ["он", "веселой", "шел"]}, {"u": ["он", "веселый", "вождя", "шел"]})
    assert ("веселой", "вождя") in aligned.pairs("u")
    assert by_likeness(aligned).pairs("u")[1:3] == [("веселой", "веселый"), (None, "вождя")]


@pytest.mark.parametrize("seed", range(5))
def test_the_words_and_errors_stay_and_no_pairing_is_more_alike(seed):
    rng = random.Random(seed)

    def line(letters):
        return ["".join(rng.choices("abc", k=rng.randint(1, 4))) + letters for _ in range(rng.randint(0, 5))]

    def likeness(pairs):
        return sum(Indel.normalized_similarity(a, b) ** 4 for a, b in pairs if a and b)

    references, hypotheses = ({str(n): line(end) for n in range(100)} for end in "xy")
    paired = by_likeness(aligned := align_all(references, hypotheses))
    assert (paired.counts, paired.errors.tolist()) == (aligned.counts, aligned.errors.tolist())
    for name in references:
        sides, pairs = (references[name], hypotheses[name]), paired.pairs(name)
        assert tuple([pair[side] for pair in pairs if pair[side]] for side in (0, 1)) == sides
        shorter, longer = sorted(sides, key=len)
        best = max(likeness(zip(shorter, some, strict=True)) for some in combinations(longer, len(shorter)))
        assert likeness(pairs) == pytest.approx(best, abs=1e-5)


def test_a_set_without_errors_or_utterances_is_left_as_it_is():
    assert by_likeness(align_all({"u": ["да"]}, {"u": ["да"]})).scripts() == ["C"]
    assert by_likeness(align_all({}, {})).scripts() == []

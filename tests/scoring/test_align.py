import random
import re

import kaldialign
import pytest

from morphgrid.errors import UserError
from morphgrid.scoring.align import align, character_error_counts, edit_counts, error_counts
from morphgrid.scoring.alignments import align_all


def test_alignments_are_sclites(sclite):
    rng = random.Random(0)
    sizes = [(letters, 16) for letters in (2, 3, 5, 8, 12) for _ in range(1000)] + [(5, 300)] * 20
    said, heard = (
        {
            f"s_{number}": rng.choices("abcdefghijkl"[:letters], k=rng.randint(0, longest))
            for number, (letters, longest) in enumerate(sizes)
        }
        for _ in range(2)
    )
    paths = re.findall(r'<PATH id="\((.*?)\)".*\n(.*)', sclite(said, heard, "sgml"))
    expected = {name: "".join(re.findall("[CSID]", path)) * ("," in path) for name, path in paths}
    assert dict(zip(said, align_all(said, heard).scripts(), strict=True)) == expected
    for name, steps in expected.items():
        assert edit_counts(said[name], heard[name]) == tuple(map(steps.count, "SDI"))


def test_a_long_text_is_aligned_with_a_short_or_an_empty_one():
    long = [str(number) for number in range(500)]
    assert edit_counts(long, ["1", "x"]) == (1, 498, 0)
    assert edit_counts(["1", "x"], long) == (1, 0, 498)
    assert edit_counts([], long) == (0, 0, 500)
    assert edit_counts(["да"] * 20_001, []) == (0, 20_001, 0)


def test_a_long_recording_is_aligned_and_an_endless_one_is_refused():
    said = [str(number) for number in range(3000)]
    assert edit_counts(said, ["a", *said[1:1000], *said[1002:], "b"]) == (1, 2, 1)
    with pytest.raises(UserError, match="lecture has 20,001 words"):
        align_all({"lecture": ["да"]}, {"lecture": ["да"] * 20_001})


def test_a_set_without_words_has_no_errors():
    assert align_all({}, {}).counts == align_all({"a": []}, {}).counts == (0, 0, 0)


def test_an_alignment_shows_each_kind_of_error():
    ref, hyp = ["мама", "мыла", "раму", "в", "доме"], ["мыла", "рамы", "в", "доме", "и"]
    assert align(ref, hyp) == [
        ("мама", None),
        ("мыла", "мыла"),
        ("раму", "рамы"),
        ("в", "в"),
        ("доме", "доме"),
        (None, "и"),
    ]
    assert edit_counts(ref, hyp) == (1, 1, 1)
    together = align_all({"a": ["да"], "b": ref}, {"b": hyp})
    assert (together.pairs("b"), together.counts) == (align(ref, hyp), (1, 2, 1))


def test_an_utterance_without_a_hypothesis_is_all_deleted():
    assert error_counts({"a": ["да"], "b": ["не", "раз"], "c": []}, {"a": ["да"]}) == {"a": 0, "b": 2, "c": 0}


def test_a_hypothesis_without_a_reference_is_refused():
    with pytest.raises(UserError, match="stray"):
        error_counts({"a": ["да"]}, {"stray": ["да"]})


def test_a_lost_space_is_one_character_error():
    assert character_error_counts({"a": ["не", "раз"]}, {"a": ["нераз"]}) == {"a": 1}
    assert character_error_counts({"a": [], "b": ["не", "раз"]}, {"a": ["да"]}) == {"a": 2, "b": 6}


def test_character_errors_are_the_levenshtein_distance():
    rng = random.Random(0)
    for _ in range(500):
        said, heard = ("".join(rng.choices("абв", k=rng.randint(1, 90))) for _ in range(2))
        expected = kaldialign.edit_distance(said, heard)["total"]
        assert character_error_counts({"a": [said]}, {"a": [heard]}) == {"a": expected}

import random
import re
import subprocess

import pytest

from morphgrid.errors import UserError
from morphgrid.scoring.align import align, character_error_counts, edit_counts, error_counts


def test_counts_are_sclites(tmp_path):
    rng = random.Random(0)
    pairs = [
        [rng.choices("abcdefghijkl"[:letters], k=rng.randint(0, 16)) for _ in range(2)]
        for letters in (2, 3, 5, 8, 12)
        for _ in range(1000)
    ]
    for side, name in enumerate(("ref", "hyp")):
        lines = (f"{' '.join(pair[side])} (s_{number})\n" for number, pair in enumerate(pairs))
        (tmp_path / name).write_text("".join(lines), encoding="utf-8")
    command = ["sclite", "-r", "ref", "trn", "-h", "hyp", "trn", "-i", "spu_id", "-o", "pra", "stdout"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True).stdout
    rows = re.findall(r"id: \(s_(\d+)\)\nScores: \(#C #S #D #I\) \d+ (\d+) (\d+) (\d+)", output)
    expected = {int(number): tuple(map(int, counts)) for number, *counts in rows}
    assert {number: edit_counts(*pair) for number, pair in enumerate(pairs)} == expected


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


def test_an_utterance_without_a_hypothesis_is_all_deleted():
    assert error_counts({"a": ["да"], "b": ["не", "раз"], "c": []}, {"a": ["да"]}) == {"a": 0, "b": 2, "c": 0}


def test_a_hypothesis_without_a_reference_is_refused():
    with pytest.raises(UserError, match="stray"):
        error_counts({"a": ["да"]}, {"stray": ["да"]})


def test_a_lost_space_is_one_character_error():
    assert character_error_counts({"a": ["не", "раз"]}, {"a": ["нераз"]}) == {"a": 1}
    assert character_error_counts({"a": [], "b": ["не", "раз"]}, {"a": ["да"]}) == {"a": 2, "b": 6}

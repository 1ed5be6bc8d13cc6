import math
import random
import re
import subprocess

import pytest

from morphgrid.scoring.alignments import align_all
from morphgrid.scoring.segments import segment_test, track


def compared(references, a, b):
    return segment_test(track(align_all(references, a)), track(align_all(references, b)))


@pytest.mark.parametrize("seed", range(24))
def test_the_segment_test_is_that_of_sc_stats(seed, sclite, tmp_path):
    rng = random.Random(seed)
    vocabulary = [f"w{number}" for number in range((3, 8, 200)[seed % 3])]
    references = {f"s{n % 3}_{n}": rng.choices(vocabulary, k=rng.randint(1, 20)) for n in range(60)}

    def heard(word, rate):
        other = rng.choices(vocabulary, k=2)
        return (
            [word] if rng.random() > rate else rng.choice([[], other[:1], [word, *other], [other[0], word]])
        )

    a, b = (
        {name: [one for word in words for one in heard(word, rate)] for name, words in references.items()}
        for rate in (rng.uniform(0.05, 0.6), rng.uniform(0.05, 0.6))
    )
    paths = sclite(references, a, "sgml", "a") + sclite(references, b, "sgml", "b")
    command = ["sc_stats", "-p", "-t", "mapsswe", "-v", "-n", "out"]
    subprocess.run(command, input=paths.encode(), cwd=tmp_path, capture_output=True, check=True)
    report = (tmp_path / "out.stats.mapsswe").read_text(encoding="latin-1")
    expected = re.search(r"# segs: (\d+).*mean: (\S+)\).*std dev: (\S+)\).*Z Stat: (\S+)\)", report).groups()
    assert compared(references, a, b)[1:] == pytest.approx(tuple(map(float, expected)), abs=0.00051)


def test_two_right_words_part_two_errors_and_one_does_not():
    said = {"u": list("abcdefg")}
    assert compared(said, {"u": list("XbcXefg")}, said).segments == 2
    assert compared(said, {"u": list("XbXdefg")}, said).segments == 1
    assert compared(said, {"u": list("XbYcXefg")}, said).segments == 1


def test_one_segment_says_nothing_and_two_alike_say_little():
    said = {"u": ["да"], "v": ["нет"]}
    assert math.isnan(compared(said, said, said).p_value)
    assert math.isnan(compared(said, {"u": ["да"]}, said).p_value)
    assert compared(said, {}, said).p_value == 0.5
    assert compared(said, {}, {}).p_value == 1

import random

import pytest

from morphgrid.files import write_lines
from morphgrid.pipeline.results.report import _among_sorted


@pytest.mark.parametrize("size", [0, 1, 2, 60])
def test_bisection_finds_the_words_of_a_list_and_no_others(tmp_path, size):
    rng = random.Random(size)
    words = sorted({"".join(rng.choices("aźеё'", k=rng.randint(1, 4))) for _ in range(300)})
    listed = sorted(rng.sample(words, size))
    write_lines(tmp_path / "words.txt", listed)
    assert _among_sorted(words, tmp_path / "words.txt") == set(listed)

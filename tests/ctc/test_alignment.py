import random
from itertools import pairwise

import numpy as np
import pytest

from morphgrid.ctc.alignment import LEAD_SECONDS, TRAIL_SECONDS, align_texts
from morphgrid.ctc.labels import Labels

LETTERS = Labels.of_letters(["данет"])
PIECES = Labels((*LETTERS.spellings, " да", "ет", " н", "а н", "т "))


def frames(text):
    """A frame for each character, with - for the blank."""
    columns = [LETTERS.spellings.index(character.strip("-")) for character in text]
    return np.where(np.eye(len(LETTERS.spellings))[columns], 0, -20).astype(np.float32)


def test_a_word_lasts_a_little_longer_than_its_labels_and_a_pause_is_left_free(tmp_path):
    scores = frames("-----дд-а- ------------------нет---------")
    (found,) = align_texts(tmp_path, {"u": ["да", "нет"]}, [("u", scores)], LETTERS, 0.02).values()
    assert [word.label for word in found.words] == ["да", "нет"]
    expected = [0.1 - LEAD_SECONDS, 0.18 + TRAIL_SECONDS, 0.58 - LEAD_SECONDS, 0.64 + TRAIL_SECONDS]
    assert [time for word in found.words for time in word[:2]] == pytest.approx(expected)


@pytest.mark.parametrize("labels", [LETTERS, PIECES])
def test_any_spelling_aligns_in_order_within_the_recording(tmp_path, say, labels):
    rng = random.Random(0)
    texts = {f"u{n}": rng.choices(["да", "нет", "анна", "а"], k=rng.randint(1, 6)) for n in range(40)}
    scores = {name: say(words, labels, rng) for name, words in texts.items()}
    found = align_texts(tmp_path, texts, scores.items(), labels, 0.04)
    for name, words in texts.items():
        assert [word.label for word in found[name].words] == words
        assert "".join(letter.label for letter in found[name].phones) == "".join(words)
        for tier in found[name]:
            times = [0, *(time for interval in tier for time in interval[:2]), len(scores[name]) * 0.04]
            assert all(a <= b + 1e-9 for a, b in pairwise(times))
            assert all(interval.start < interval.end for interval in tier)


def test_a_text_that_cannot_be_said_in_the_time_or_spelled_at_all_is_left_out(tmp_path):
    texts = {"long": ["да", "нет"], "foreign": ["ой"], "empty": []}
    assert align_texts(tmp_path, texts, [(name, frames("да")) for name in texts], LETTERS, 0.02) == {}


def test_a_letter_without_a_label_is_passed_over(tmp_path):
    found = align_texts(tmp_path, {"u": ["дай"]}, [("u", frames("-да-"))], LETTERS, 0.02)
    assert [word.label for word in found["u"].words] == ["дай"]

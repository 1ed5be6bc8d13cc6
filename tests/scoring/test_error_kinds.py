import math
import random

import pytest

from morphgrid.languages import load_language
from morphgrid.scoring.alignments import align_all
from morphgrid.scoring.error_kinds import (
    confusions,
    error_kinds,
    errors_by_speaker,
    recall,
    stems,
    wrong_words,
)


def aligned(said, heard):
    """Utterances are parted by |."""
    return align_all(
        *({str(n): one.split() for n, one in enumerate(text.split("|"))} for text in (said, heard))
    )


@pytest.mark.parametrize(
    ("said", "heard", "ending", "boundary", "non_word", "other"),
    [
        ("мама мыла раму", "мама мыла рамы", 1, 0, 0, 0),
        ("он пришел", "он ушел", 0, 0, 0, 1),
        ("поэтому мы тут", "по этому мы тут", 0, 2, 0, 0),
        ("по этому пути", "поэтому пути", 0, 2, 0, 0),
        ("несмотря", "не с мотря", 0, 3, 0, 0),
        ("кот поэтому", "кит по этому", 0, 2, 0, 1),
        ("поэтому кот", "по этому кит", 0, 2, 0, 1),
        ("поэтому кот", "по этому по этому", 0, 2, 0, 2),
        ("поэтому|кот", "по|этому", 0, 0, 0, 2),
        ("кот спит", "кот бжик", 0, 0, 1, 0),
        ("кот спит", "кот спит бжик", 0, 0, 1, 0),
        ("кот|бжик", "бжик|бжик", 0, 0, 0, 1),
        ("кот спит", "", 0, 0, 0, 2),
        ("", "", 0, 0, 0, 0),
    ],
)
def test_each_error_has_one_kind(said, heard, ending, boundary, non_word, other):
    system = aligned(said, heard)
    words = wrong_words([system]) - {"бжик", "мотря"}
    found = error_kinds(system, stems([system], load_language("ru").morphemes), words)
    assert found == (ending, boundary, non_word, 0, other)


def test_polish_has_endings_too():
    system = aligned("widzę kota", "widzę kotem")
    assert error_kinds(system, stems([system], load_language("pl").morphemes), None) == (1, 0, None, 0, 0)


def test_without_rules_or_words_only_boundaries_are_known():
    assert error_kinds(aligned("раму поэтому", "рамы по этому"), None, None) == (None, 2, None, 0, 1)


def test_the_errors_at_an_unseen_word_end_at_the_next_correct_one():
    system = aligned("вот бармалей тут был|бармалей спит|кот", "вон бар мал ей тут бил|бармалей ест|кит")
    assert error_kinds(system, None, None, {"бармалей"})[-2:] == (1, 3)
    system = aligned("вот бармалей тут", "вон бар мол ей тут")
    assert error_kinds(system, None, None, {"бармалей"})[-2:] == (4, 0)


def test_the_kinds_sum_to_the_errors():
    rng, words = random.Random(0), ["a", "b", "ab", "ba", "aba", "abb", "bab", "aa"]
    said, heard = (
        " ".join(" ".join(rng.choices(side, k=rng.randint(0, 9))) + " |" for _ in range(500))
        for side in (words[:-1], words)
    )
    system = aligned(said, heard)
    kinds = error_kinds(system, {word: word[:2] for word in words}, words[:4], {"aba"})
    assert sum(kinds) == system.counts.errors and min(kinds) > 0


def test_recall_counts_the_references_tokens():
    system = aligned("кот и кот|кит", "кот и кит|кит кот")
    assert recall(system, {"кот", "пес"}) == (1, 2) and recall(system, {"кот"}).percent == 50
    assert math.isnan(recall(system, set()).percent)


def test_errors_are_summed_by_speaker():
    speakers = {"0": "борис", "1": "анна", "2": "борис"}
    assert errors_by_speaker(aligned("а б|в|г", "а|в|д е"), speakers) == {"анна": (0, 1), "борис": (3, 3)}


def test_confusions_come_commonest_first():
    system = aligned("кот|кот|я|и|да", "кит|кит|мы||да ну")
    assert confusions(system, 3) == [("кот", "кит", 2), (None, "ну", 1), ("и", None, 1)]
    assert confusions(aligned("да", "да")) == []

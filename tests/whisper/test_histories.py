import random

import pytest

from morphgrid.whisper.histories import END, shared_steps


def context(steps, number):
    return () if number < 0 else (*context(steps, steps[number].previous), steps[number].word)


@pytest.mark.parametrize("history", [1, 2, 3, 20])
def test_each_word_is_scored_once_after_at_least_its_own_last_words(history):
    rng = random.Random(history)
    for _ in range(100):
        hypotheses = [rng.choices(["да", "и", "нет", "кажется"], k=rng.randrange(9)) for _ in range(12)]
        steps, paths = shared_steps(hypotheses, history)
        for rank, (words, path) in enumerate(zip(hypotheses, paths, strict=True)):
            assert len(set(path)) == len(path) == len(words) + 1
            for at, step in enumerate(path):
                own, used = (*words, END)[: at + 1], context(steps, step)
                assert used[-history - 1 :] == own[-history - 1 :]
                assert used == own or (rank and at >= history)


def test_the_work_grows_with_the_doubtful_words_and_not_with_their_combinations():
    words = ["раз", "два", "три", "четыре", "пять", "шесть", "семь", "восемь", "девять", "десять"]
    hypotheses = [[a, *words[:4], b, *words[4:], c] for a in "абв" for b in "где" for c in "жзи"]
    assert len(shared_steps(hypotheses, 20)[0]) == 3 * 5 + 9 * 7 + 27 * 2
    assert len(shared_steps(hypotheses, 2)[0]) == 14 + 2 * (3 + 3 + 2)


def test_the_same_words_at_another_place_in_the_audio_are_scored_anew():
    phrase, middle = ["он", "сказал", "да"], ["потом", "долго", "молчал"]
    _, (early, late) = shared_steps([[*phrase, *middle], [*middle, *phrase]], 2)
    assert set(early).isdisjoint(late)


@pytest.mark.parametrize("run", [["пять"], ["ну", "да"]])
@pytest.mark.parametrize("times", [(3, 2), (2, 3), (9, 8)])
def test_the_word_after_a_run_is_scored_after_the_right_number_of_repeats(run, times):
    hypotheses = [["ноль", *run * own, "три"] for own in times]
    steps, paths = shared_steps(hypotheses, 2)
    assert [list(context(steps, path[-2])) for path in paths] == hypotheses

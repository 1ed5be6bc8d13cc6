"""Which tiers of a timed transcript are speech, whose they are, and how their words are joined."""

import random

import pytest

from morphgrid.corpora.speech_formats.intervals import LONGEST_JOINED_SECONDS, Interval, utterances

from .talk import ANNA, BORIS, PHONES, TALK, fault, segments, write_grid

WORDS = [(0.5, 0.8, "мама"), (0.8, 1.1, "видит"), (1.1, 1.2, "sp"), (1.2, 1.5, "реку"), (2.0, 2.5, "кот")]
JOINED = [(0.5, 1.5, "мама видит реку"), (2.0, 2.5, "кот")]
ENGLISH = [(0.5, 1.5, "mum sees a river"), (4.0, 5.5, "dad said yes")]


@pytest.mark.parametrize(
    "others",
    [
        {"phones": PHONES, "translation": ENGLISH, "comments": [(3.6, 3.9, "дверь открыта")]},
        {"Anna - phones": PHONES, "Anna-en": ENGLISH, "Заметки": [(3.6, 3.9, "дверь открыта")]},
        {"seg": PHONES, "ft@Anna": ENGLISH},
        {"Anna - words": WORDS[:4], "English": ENGLISH},
    ],
)
def test_phones_translations_comments_and_repeats_are_not_speech(root, others):
    write_grid(root / "talk.TextGrid", others | {"Anna": ANNA, "Boris": BORIS})
    assert [turn[:3] for turn in segments(root) if turn[0] < 4] == [turn[:3] for turn in TALK[:2]]
    assert len(segments(root)) == 3


def test_a_tier_that_may_be_a_translation_is_refused_until_the_recipe_chooses(root):
    write_grid(root / "talk.TextGrid", {"first": ENGLISH, "second": ANNA})
    assert "cover the same time" in fault(root)
    assert segments(root, tiers=["sec*"]) == [(*turn, "second") for turn in ANNA]


def test_a_tier_that_copies_anothers_boundaries_is_refused_however_short(root):
    write_grid(
        root / "talk.TextGrid",
        {"Anna": ANNA, "Boris": [(0, 0.5, "ну да"), (1.5, 4, "кот спит")], "x": ENGLISH},
    )
    assert "cover the same time" in fault(root)


@pytest.mark.parametrize("names", [("text_en", "text_ru"), ("transcription", "text")])
def test_of_two_tiers_that_are_both_called_speech_the_first_is_not_simply_taken(root, names):
    write_grid(root / "talk.TextGrid", dict(zip(names, (ENGLISH, ANNA), strict=True)))
    assert "cover the same time" in fault(root)


@pytest.mark.parametrize(
    "tiers",
    [
        {"transcription": ENGLISH, "orthography": ANNA},
        {"turns": [(0.5, 1.5, "A"), (4, 5.5, "A")], "text": ANNA},
        {"utterance": [(0.5, 1.5, "u1"), (4, 5.5, "u2")], "text": ANNA},
        {"KAN-MAU": ENGLISH, "MAU": PHONES, "ORT-MAU": ANNA},
    ],
)
def test_the_words_are_preferred_to_other_labels_of_the_same_turns(root, tiers):
    write_grid(root / "talk.TextGrid", tiers)
    assert segments(root) == [(*turn, "talk") for turn in ANNA]


@pytest.mark.parametrize(
    ("remark", "is_speech"),
    [
        ((1, 1.3, "кашель"), False),
        ((3.6, 3.9, "a door"), False),
        ((3.6, 3.9, "здесь плохо слышно из-за ветра"), False),
        ((3.6, 3.9, "ну да"), True),
    ],
)
def test_a_sparse_tier_that_is_unlike_speech_holds_comments(root, remark, is_speech):
    write_grid(root / "talk.TextGrid", {"Anna": ANNA, "Boris": BORIS, "obs": [remark]})
    assert segments(root) == sorted(TALK + [(*remark, "obs")] * is_speech)


def test_sentences_that_end_in_a_number_are_not_ids(root):
    turns = [(0.5, 1.5, "мама видит 1"), (4, 5.5, "кот спит 2")]
    write_grid(root / "talk.TextGrid", {"words": WORDS[:2], "text": turns})
    assert segments(root) == [(*turn, "talk") for turn in turns]


def test_a_tier_may_say_who_speaks(root):
    turns = [(start, end, speaker) for start, end, _, speaker in TALK]
    write_grid(root / "talk.TextGrid", {"speaker": turns, "text": [turn[:3] for turn in TALK]})
    assert segments(root) == TALK


def test_words_are_joined_at_pauses_and_a_recording_stands_for_its_speaker(root):
    write_grid(root / "talk.TextGrid", {"words": WORDS, "phones": PHONES})
    assert segments(root) == [(*turn, "talk") for turn in JOINED]


@pytest.mark.parametrize("seed", range(10))
def test_joining_keeps_every_word_in_order_and_no_utterance_is_long(seed):
    draw, words, now = random.Random(seed), [], 0.0
    for number in range(500):
        start = now + draw.choices([0, 0.1, 1], [80, 19, seed])[0]
        words.append(Interval(start, now := start + draw.uniform(0.1, 0.9), f"w{number}"))
    joined = utterances(draw.sample(words, len(words)))
    assert " ".join(u.text for u in joined) == " ".join(word.text for word in words)
    assert max(u.end - u.start for u in joined) <= LONGEST_JOINED_SECONDS
    assert len(joined) < 100

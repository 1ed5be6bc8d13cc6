"""SRT, WebVTT and SubStation subtitles as timed transcripts."""

import pysubs2
import pytest

from .talk import TALK, fault, segments


@pytest.mark.parametrize("extension", ["srt", "vtt", "ru.vtt", "ass"])
def test_subtitles_lose_their_markup(root, extension):
    subtitles = pysubs2.SSAFile()
    for start, end, text, _ in TALK:
        marked = r"{\i1}" + text.replace(" ", r"{\i0}\N", 1)
        subtitles.append(pysubs2.SSAEvent(int(start * 1000), int(end * 1000), marked))
    subtitles.save(str(root / f"talk.{extension}"))
    assert segments(root) == [(*turn[:3], "talk") for turn in TALK]


def test_webvtt_names_voices_and_its_notes_and_cue_names_are_not_words(root):
    (root / "talk.vtt").write_text(
        "WEBVTT\n\nintro\n00:00.500 --> 00:01.500 align:start\n<v Anna>мама &amp; папа</v>\n\n"
        "NOTE не слова\n\nsecond cue\n00:02.000 --> 00:03.500\n<v.loud Boris>дом номер\n5\n",
        "utf-8",
    )
    assert segments(root) == [(0.5, 1.5, "мама & папа", "Anna"), (2, 3.5, "дом номер 5", "Boris")]


def test_scrolling_captions_give_each_word_once(root):
    (root / "talk.vtt").write_text(
        "WEBVTT\n\n00:00.500 --> 00:01.500\n \nмама<00:00:01.000><c> спит</c>\n\n"
        "00:01.500 --> 00:01.510\nмама спит\n \n\n"
        "00:01.510 --> 00:03.000\nмама спит\nкот<00:00:02.000><c> ест</c>\n",
        "utf-8",
    )
    assert [turn[2] for turn in segments(root)] == ["мама спит", "кот ест"]


def test_names_that_open_the_cues_are_speakers(root):
    cues = (
        f"{n}\n00:00:0{a:.3f} --> 00:00:0{b:.3f}\n{who}: {text}\n" for n, (a, b, text, who) in enumerate(TALK)
    )
    (root / "talk.srt").write_text("\n".join(cues), "utf-8")
    assert segments(root) == TALK


def write_cues(root, cues):
    subtitles = pysubs2.SSAFile()
    for start, end, text in cues:
        subtitles.append(pysubs2.SSAEvent(int(start * 1000), int(end * 1000), text))
    subtitles.save(str(root / "talk.srt"))


def test_scrolling_captions_without_word_times_give_each_word_once(root):
    write_cues(root, [(0, 1, "а я"), (1, 2, r"а я\Nи ты"), (2, 2.01, "и ты"), (2.01, 3, r"и ты\Nи он")])
    assert [turn[2] for turn in segments(root)] == ["а я", "и ты", "и он"]


def test_a_line_that_is_said_again_is_kept(root):
    write_cues(root, [(0, 1, "ну да"), (1, 2, "ну да"), (2, 3, "ну да")])
    assert len(segments(root)) == 3


def test_captions_that_linger_end_where_the_next_starts(root):
    write_cues(root, [(0, 2, "а я"), (1, 3, "и ты"), (2, 4, "и он")])
    assert [turn[:2] for turn in segments(root)] == [(0, 1), (1, 2), (2, 4)]


@pytest.mark.parametrize(("anna", "boris"), [("АННА", "БОРИС"), ("Анна", "Борис")])
def test_a_name_holds_until_the_next_name(root, anna, boris):
    texts = [f"{anna}: а я", "он сказал: да", f"{boris}: и ты", "и он", f"{anna}: и мы", f"{boris}: и вы"]
    write_cues(root, [(n, n + 1, text) for n, text in enumerate(texts)])
    assert [turn[2] for turn in segments(root)] == ["а я", "он сказал: да", "и ты", "и он", "и мы", "и вы"]
    assert [turn[3] for turn in segments(root)] == [anna, anna, boris, boris, anna, boris]


def test_voices_may_speak_at_once(root):
    (root / "talk.vtt").write_text(
        "WEBVTT\n\n00:01.000 --> 00:04.000\n<v Anna>а я\n\n00:02.000 --> 00:05.000\n<v Boris>и ты\n", "utf-8"
    )
    assert segments(root) == [(1, 4, "а я", "Anna"), (2, 5, "и ты", "Boris")]


def test_subtitles_in_two_languages_are_not_chosen_between(root):
    for code in ("en", "ru"):
        (root / f"talk.{code}.srt").write_text(f"1\n00:00:01,000 --> 00:00:02,000\n{code}\n", "utf-8")
    assert "may be its transcript" in fault(root)
    assert segments(root, extension="ru.srt") == [(1, 2, "ru", None)]

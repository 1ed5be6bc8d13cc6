"""Label files, tables and STM files that give times, and the formats that are refused."""

import json

import numpy as np
import pytest
import soundfile

from morphgrid.corpora.speech.inspection import inspect
from morphgrid.corpora.speech_formats.registry import read_speech
from morphgrid.errors import UserError

from .talk import ANNA, PCM, PHONES, TALK, fault, segments


@pytest.mark.parametrize(
    ("name", "header", "line"),
    [
        ("talk.txt", "", lambda a, b, text: f"{a * 8000:.0f} {b * 8000:.0f} {text}"),
        ("talk.lab", "", lambda a, b, text: f"{a * 1e7:.0f} {b * 1e7:.0f} {text}"),
        ("talk.txt", "", lambda a, b, text: f"{a:f}\t{b:f}\t{text}\n\\\t100.0\t200.0"),
        ("talk.txt", "", lambda a, b, text: f"{a:f}\t{b:f}\t{text}".replace(".", ",")),
        ("talk.txt", "", lambda a, b, text: f"[00:0{a:.3f} --> 00:0{b:.3f}]  {text}"),
        ("talk.tsv", "start\tend\ttext", lambda a, b, text: f"{a * 1000:.0f}\t{b * 1000:.0f}\t{text}"),
        (
            "talk.csv",
            "Start (ms);Duration (ms);Text",
            lambda a, b, text: f"{a * 1000};{(b - a) * 1000};{text}",
        ),
    ],
)
def test_times_in_lists_are_not_words(root, name, header, line):
    (root / name).write_text("\n".join([header, *(line(*turn) for turn in ANNA)]), "utf-8")
    assert segments(root) == [(*turn, "talk") for turn in ANNA]


@pytest.mark.parametrize("format", ["folder", "sidecar"])
def test_a_recipe_that_names_a_plain_format_gets_the_times_too(root, format):
    (root / "talk.txt").write_text("0 48000 мама видит реку", "utf-8")
    (utterance,) = read_speech(format, root, (), {}).utterances
    assert (utterance.text, utterance.audio.span) == ("мама видит реку", (0, 6))


def test_whole_numbers_that_fit_no_unit_are_refused(root):
    (root / "talk.txt").write_text("0 100 мама видит\n100 900 кот спит", "utf-8")
    assert "no usual unit" in fault(root)


def test_numbers_that_open_one_transcript_among_plain_ones_are_words(tmp_path, builders, spoken):
    root = builders.folder(tmp_path / "c", [*spoken, ("war", "001", spoken[0][2], "1941 1945 годы")])
    assert "1941 1945 годы" in [u.text for u in inspect(root, ()).corpus.utterances]


def test_a_list_of_phones_is_not_a_transcript(root):
    (root / "talk.lab").write_text("\n".join(f"{a} {b} {phone}" for a, b, phone in PHONES), "utf-8")
    assert "phones, not words" in fault(root)


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("talk.trs", '<?xml version="1.0"?>\n<Trans><Turn>мама</Turn></Trans>', "Transcriber"),
        ("talk.cha", "@UTF8\n@Begin\n*CHI:\tмама .\n@End", "CHAT"),
        ("talk.json", json.dumps({"text": "мама"}, indent=1), "JSON"),
        ("talk.txt", json.dumps({"text": "мама"}), "JSON"),
        ("talk.txt", "talk 1 0.50 0.30 мама", "CTM"),
        ("talk.txt", "[00:00:01] мама видит реку", "time stamps"),
        ("talk.txt", "0.5;1.5;мама видит", "a table"),
        ("talk.txt", "А: да\nБ: нет\nА: ну", "dialogue"),
        ("talk.txt", "{\\rtf1 мама}", "RTF"),
        ("talk.lab", "#\n0.30 125 pau\n0.40 125 m", "ESPS"),
        ("talk.docx", "PK\0\0", "word processor"),
    ],
)
def test_an_unknown_format_is_refused_by_its_likely_name(root, name, content, kind):
    (root / name).write_text(content, "utf-8")
    with pytest.raises(UserError, match=kind):
        inspect(root, ())
    if name.endswith(("txt", "lab")):
        with pytest.raises(UserError, match=kind):
            read_speech("folder", root, (), {})


def test_stm_gives_speakers_and_channels(root):
    soundfile.write(root / "talk.wav", np.stack([PCM, -PCM], 1), 8000)
    lines = [f"talk {who[0]} {who} {a} {b} <o,f0,female> {text}" for a, b, text, who in TALK]
    lines += [";; a comment", "talk A gap 1.5 2 ignore_time_segment_in_scoring"]
    (root / "all.stm").write_text("\n".join(lines), "utf-8")
    assert segments(root, "stm") == TALK
    channels = {u.speaker: u.audio.channel for u in read_speech("stm", root, (), {}).utterances}
    assert channels == {"Anna": 0, "Boris": 1}

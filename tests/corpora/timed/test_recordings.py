"""Corpora of long recordings: pairing them with transcripts, splitting them and cutting them."""

import numpy as np
import pytest
import soundfile

from morphgrid.corpora.speech import audio
from morphgrid.corpora.speech.survey import survey
from morphgrid.corpora.speech_formats.registry import read_speech
from morphgrid.errors import UserError
from morphgrid.languages import load_language

from .talk import ANNA, BORIS, PCM, segments, write_grid


@pytest.mark.parametrize(
    ("names", "count"), [(("A", "B"), 4), (("SPEAKER_00", "SPEAKER_01"), 4), (("Anna", "Boris"), 2)]
)
def test_labels_that_start_anew_in_each_recording_are_other_people(root, names, count):
    for name in ("talk", "more"):
        soundfile.write(root / f"{name}.wav", PCM, 8000)
        write_grid(root / f"{name}.TextGrid", dict(zip(names, (ANNA, BORIS), strict=True)))
    assert len({turn[3] for turn in segments(root)}) == count


def test_a_refused_recording_counts_as_the_utterances_that_it_holds(root, prepared):
    turns = [(n / 2, n / 2 + 0.4, f"мама видит {n}") for n in range(12)]
    for name in ("talk", "a", "b", "c", "d", "untranscribed"):
        soundfile.write(root / f"{name}.wav", PCM, 8000)
        write_grid(root / f"{name}.TextGrid", {name.title(): turns * (name != "untranscribed")})
    split = {"dev": {"ids": "^a"}, "test": {"ids": "^b"}}
    corpus = {"format": "timed", "path": root, "split": split}
    assert list(prepared(corpus, most_left_out=0.05).causes) == ["untranscribed"]
    (root / "talk.TextGrid").write_text("damaged")
    with pytest.raises(UserError, match="train loses about 35% of its utterances"):
        prepared(corpus, most_left_out=0.2)


@pytest.mark.parametrize(
    ("split", "shared"), [({}, 0), ({"dev": {"speakers": ["a_A"]}, "test": {"speakers": ["b_B"]}}, 1)]
)
def test_only_a_given_split_parts_a_recording_and_the_survey_says_so(root, split, shared):
    for number, name in enumerate(["talk", "a", "b", "c"]):
        soundfile.write(root / f"{name}.wav", PCM, 8000)
        tiers = {"A": [(0, 1, f"мама видит {number}")], "B": [(2, 3, f"кот видит {number}")]}
        write_grid(root / f"{name}.TextGrid", tiers)
    found = survey({"c": {"format": "timed", "root": root, "split": split}}, load_language("ru"), 8000, 0, 0)
    assert found.errors == []
    assert [found.overlaps["train", name].recordings for name in ("dev", "test")] == [shared, shared]


def test_a_transcript_is_not_given_to_another_speakers_recording(tmp_path, tone):
    for name in ("a/1.wav", "b/2.wav"):
        (tmp_path / "c" / name).parent.mkdir(parents=True)
        (tmp_path / "c" / name).write_bytes(tone.read_bytes())
    for name in ("b/1.srt", "b/2.srt"):
        (tmp_path / "c" / name).write_text("1\n00:00:00,000 --> 00:00:00,200\nда\n", "utf-8")
    assert [u.fault for u in read_speech("timed", tmp_path / "c", (), {}).utterances] == [
        "it has no transcript beside it",
        None,
        "its recording is missing",
    ]


def test_stage_1_cuts_each_segment_and_decodes_a_recording_once_for_a_set(root, prepared, monkeypatch):
    pcm = np.random.default_rng(0).integers(-999, 999, 6 * 16000, dtype=np.int16)
    for name in ("talk", "a", "b", "c"):
        soundfile.write(root / f"{name}.wav", pcm, 16000)
        write_grid(root / f"{name}.TextGrid", {"Anna": ANNA, "Boris": BORIS})
    opened, open_stream = [], audio.open_stream
    monkeypatch.setattr(
        audio, "open_stream", lambda file, name: opened.append(name) or open_stream(file, name)
    )
    data = prepared({"format": "timed", "path": root, "split": {"dev": {"ids": "^a"}, "test": {"ids": "^b"}}})
    assert sorted(opened) == ["a.wav", "b.wav", "c.wav", "talk.wav"]
    (path,) = (path for key, path in data.table("wav.scp", "dev").items() if key.endswith("a_00002000"))
    assert np.array_equal(soundfile.read(path, dtype="int16")[0], pcm[32000:56000])

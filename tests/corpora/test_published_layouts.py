"""Tables, lists and manifests as other toolkits and spreadsheets write them."""

import datetime
import gzip
import json

import numpy as np
import openpyxl
import pyarrow as pa
import pytest
import soundfile
from pyarrow import parquet

from morphgrid import kaldi
from morphgrid.corpora.speech import audio
from morphgrid.corpora.speech.inspection import inspect
from morphgrid.corpora.speech_formats.registry import read_speech
from morphgrid.errors import UserError
from morphgrid.files import write_lines

THREE = {"dev": {"ids": "^b"}, "test": {"ids": "^c"}}


@pytest.fixture
def root(tmp_path):
    return tmp_path / "c"


def record(root, *names, seconds=2):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(root / name, 0.3 * np.sin(np.arange(int(8000 * seconds)) / 5), 8000)


def detected(root, format):
    found = inspect(root, ["cp1251"])
    assert (found.format, found.fault) == (format, "")
    return found.corpus


@pytest.mark.parametrize(
    ("header", "times"),
    [
        ("start;end", "0.2;0,5"),
        ("Start time;End time", "00:00:00.200;0:00.5"),
        ("offset;duration", "0.2;0.3"),
        ("onset;offset", ".2;.5"),
        ("segment_start_ms;segment_end_ms", "200;500"),
    ],
)
def test_a_tables_times_cut_segments(root, header, times):
    record(root, "a.wav")
    write_lines(root / "t.csv", [f"file;{header};text;mood", f"a.wav;{times};да;calm", "a.wav;1;?;нет;calm"])
    corpus = detected(root, "table")
    assert [u.audio.span for u in corpus.utterances] == [pytest.approx((0.2, 0.5))]
    assert [item.cause for item in corpus.left_out] == ["'?' is not a time"]
    assert corpus.notes[0].endswith("unused columns: mood")


@pytest.mark.parametrize("times", ["1,2", "1000,2000", "8000,16000"])
def test_whole_numbers_have_the_unit_that_fits_the_recordings(root, times):
    record(root, "a.wav")
    write_lines(root / "t.csv", ["file,start_time,end_time,text", f"a.wav,{times},да"])
    assert [u.audio.span for u in detected(root, "table").utterances] == [(1, 2)]


@pytest.mark.parametrize(
    ("labels", "numbers"), [("AB", [0, 1]), ("21", [1, 0]), ("10", [1, 0]), (["ОРТ", "НТВ"], [None, None])]
)
def test_a_segment_is_taken_from_its_own_channel(root, labels, numbers):
    root.mkdir()
    soundfile.write(root / "a.wav", np.zeros((16000, 2)), 8000)
    write_lines(root / "t.csv", ["file,channel,start,end,text", *(f"a.wav,{c},0.5,1,да" for c in labels)])
    assert [u.audio.channel for u in detected(root, "table").utterances] == numbers


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("from", "Москва"),
        ("started_at", "10:00"),
        ("start,end", "2020-01-02 10:00,02.01.2020"),
        ("channel", "1"),
    ],
)
def test_a_column_that_only_shares_a_heading_with_segments_is_unused(root, headings, cells):
    record(root, "a.wav")
    write_lines(root / "t.csv", [f"file,{headings},text", f"a.wav,{cells},да"])
    corpus = detected(root, "table")
    assert [u.audio.span for u in corpus.utterances] == [None]
    assert corpus.notes[0].endswith(f"unused columns: {headings.replace(',', ', ')}")


@pytest.mark.parametrize("heading", ["start", "end", "start_sample"])
def test_a_table_with_half_of_its_times_is_refused(root, heading):
    write_lines(root / "t.csv", [f"file,{heading},text", "a.wav,1,да"])
    with pytest.raises(UserError, match=f"'{heading}' seems to hold times"):
        read_speech("table", root, (), {})
    (note,) = read_speech("table", root, (), {"columns": {"start": "none"}}).notes
    assert note.endswith(f"unused columns: {heading}")


@pytest.mark.parametrize(("times", "seconds"), [("0.2,1.8", 1.6), ("0.3,2.3", 2), ("70,72.01", 2)])
def test_a_clip_as_long_as_its_segment_has_been_cut_already(root, times, seconds):
    record(root, "a.wav")
    write_lines(root / "t.csv", ["file,begin_time,end_time,text", f"a.wav,{times},да"])
    (u,) = detected(root, "table").utterances
    assert len(audio.load(u.audio, 8000).samples) == 8000 * seconds
    assert audio.is_whole_recording(u.audio, int(8000 * seconds), 8000) == (seconds == 2)
    audio.forget()


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("u1 да нет", "да нет"),
        ("1 2 5 7", "1 2 5 7"),
        ("0 3", "0 3"),
        *((text, text) for text in ("1-2 раза", "2 3 дня", "0,5 1,5 литра")),
    ],
)
def test_a_plain_transcript_loses_its_own_id_and_keeps_its_digits(root, written, text):
    record(root, "u1.wav", seconds=4)
    write_lines(root / "u1.txt", [written])
    assert [u.text for u in detected(root, "folder").utterances] == [text]


def test_an_exact_relative_path_is_never_ambiguous(root):
    record(root, "a.wav", "x/a.wav")
    write_lines(root / "t.csv", ["file,text", "a,да", "x/a,нет"])
    assert [u.audio.path for u in detected(root, "table").utterances] == [root / "a.wav", root / "x/a.wav"]


def test_a_workbook_is_a_table(root):
    record(root, "17.wav")
    book = openpyxl.Workbook()
    book.active.append(["Nothing but notes"])
    sheet = book.create_sheet("Speech")
    for row in ["My corpus"], [], ["File", "Start", "End", "Text", "Speaker"]:
        sheet.append(row)
    sheet.append([17, datetime.time(0, 0, 1), 1.5, "да,\nнет", 3.0])
    book.save(root / "list.xlsx")
    (root / "~$list.xlsx").write_bytes(b"lock")
    (u,) = detected(root, "table").utterances
    assert (u.audio.path.name, u.audio.span, u.text, u.speaker) == ("17.wav", (1, 1.5), "да, нет", "3")
    assert u.origin == "list.xlsx:4"


def test_an_audio_folders_metadata_gives_its_sets(root):
    for subset in ("train", "validation"):
        record(root, f"{subset}/a.wav")
        write_lines(
            root / subset / "metadata.jsonl", [json.dumps({"file_name": "a.wav", "sentence": subset}), "{"]
        )
    corpus = detected(root, "table")
    assert [(u.text, u.subset, u.audio.path.parent.name) for u in corpus.utterances] == [
        ("train", "train", "train"),
        ("validation", "dev", "validation"),
    ]
    assert len(corpus.left_out) == 2


def test_parquet_shards_hold_their_audio(root, tmp_path, prepared):
    (root / "data").mkdir(parents=True)
    shards = [
        "train-00000-of-00002",
        "train-00001-of-00002",
        "validation-00000-of-00001",
        "test-00000-of-00001",
    ]
    for shard in [*shards, "other-00000-of-00001"]:
        rows = []
        for number, text in enumerate(["да", "нет", "ну"], 1):
            record(tmp_path, "a.flac", seconds=number)
            rows.append({"audio": {"bytes": (tmp_path / "a.flac").read_bytes(), "path": None}, "text": text})
        parquet.write_table(pa.Table.from_pylist(rows), root / f"data/{shard}.parquet", row_group_size=2)
    detected(root, "table")
    data = prepared({"format": "table", "path": root})
    assert [len(data.table("text", subset)) for subset in ("train", "dev", "test")] == [6, 3, 3]
    lengths = {(text, data.table("utt2dur")[key]) for key, text in data.table("text").items()}
    assert lengths == {("да", "1.000"), ("нет", "2.000"), ("ну", "3.000")}


def test_fleurs_gives_the_text_as_written(root):
    for subset in ("train", "dev"):
        record(root, f"ru_ru/audio/{subset}/{subset}9.wav")
        write_lines(
            root / f"ru_ru/{subset}.tsv", [f'7\t{subset}9.wav\t"Да, 3,5.\tда 3 5\tд а |\t16000\tMALE']
        )
    assert [(u.id, u.text, u.subset, u.fault) for u in detected(root, "fleurs").utterances] == [
        ("train9", '"Да, 3,5.', "train", None),
        ("dev9", '"Да, 3,5.', "dev", None),
    ]


def test_librispeech_names_its_speakers_and_sets(root):
    for subset, speaker in ("dev-clean", 84), ("train-clean-100", 19):
        record(root, f"{subset}/{speaker}/5/{speaker}-5-0000.flac")
        write_lines(root / f"{subset}/{speaker}/5/{speaker}-5.trans.txt", [f"{speaker}-5-0000 ДА НЕТ"])
    assert [(u.text, u.speaker, u.subset, u.fault) for u in detected(root, "librispeech").utterances] == [
        ("ДА НЕТ", "84", "dev", None),
        ("ДА НЕТ", "19", "train", None),
    ]


@pytest.mark.parametrize("as_cuts", [False, True])
def test_lhotse_gives_times_within_the_recording(root, as_cuts):
    record(root, "audio/left.wav", "audio/right.wav")
    sources = [
        {"type": "file", "channels": [number], "source": f"/moved/audio/{name}.wav"}
        for number, name in enumerate(["left", "right"])
    ]
    recording = {"id": "r", "sources": sources, "duration": 2}
    said = {
        "id": "u",
        "recording_id": "r",
        "start": 1,
        "duration": 0.5,
        "channel": 1,
        "text": "да",
        "speaker": "s",
    }
    cut = {
        "id": "c",
        "start": 0.75,
        "duration": 1,
        "recording": recording,
        "supervisions": [said | {"start": 0.25}],
    }
    faster = cut | {"recording": recording | {"transforms": [{"name": "Speed"}]}}
    files = {"cuts": [faster, cut]} if as_cuts else {"recordings": [recording], "supervisions": [said]}
    for name, items in files.items():
        (root / f"my_{name}.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, items)).encode()))
    (u,) = detected(root, "lhotse").utterances
    assert (u.text, u.speaker, u.audio.path.name, u.audio.span) == ("да", "s", "right.wav", (1, 1.5))


@pytest.mark.parametrize("mark", [": ", "\t", "|", " "])
def test_a_list_of_prompts_may_lie_far_from_its_recordings(root, mark):
    record(root, "sounds/voice/1.wav", "sounds/voice/digits/1.wav", "sounds/voice/bye.wav")
    (root / "sounds/voice/1.gsm").write_bytes(b"a worse copy")
    write_lines(root / "doc/copyright", ["Files: *"])
    write_lines(
        root / "doc/list.txt", ["; Prompts", f"1{mark}раз", f"digits/1{mark}один", f"bye{mark}итак: пока"]
    )
    assert [(u.text, u.audio.path, u.speaker) for u in detected(root, "prompts").utterances] == [
        ("раз", root / "sounds/voice/1.wav", None),
        ("один", root / "sounds/voice/digits/1.wav", None),
        ("итак: пока", root / "sounds/voice/bye.wav", None),
    ]


def test_a_prompt_that_describes_a_sound_is_not_speech(root):
    record(root, "a.wav", "b.wav")
    write_lines(root / "list.txt", ["a: да", "b: (2 seconds of silence)"])
    assert [u.text for u in detected(root, "prompts").utterances] == ["да", "[noise]"]


def test_a_list_with_further_columns_is_not_taken_for_prompts(root):
    record(root, "a.wav")
    write_lines(root / "list.txt", ["a.wav\t0.1\t0.9\tда"])
    assert "more on its lines" in inspect(root, ()).fault


@pytest.mark.parametrize(
    "content",
    [
        "text: мама\n  сказала: да\nspeaker: a",
        "speaker: a\nText = мама\nсказала\nда\n; a comment\nDate of birth: 1970",
        "text: >\n  мама сказала\n\n  да\nspeaker: a",
    ],
)
def test_a_sidecars_text_may_take_several_lines(root, content):
    record(root, "a.wav")
    write_lines(root / "a.inf", [content])
    (u,) = detected(root, "sidecar").utterances
    assert (u.text.replace(":", ""), u.speaker) == ("мама сказала да", "a")


@pytest.mark.parametrize(
    ("duration", "seconds"), [(1.0, 1.0), (2, 2.3), (2.5, 2.3), (2300, 2.3), (2.3 / 60, 2.3)]
)
def test_a_manifests_duration_cuts_unless_it_is_the_whole_length_rounded_or_in_other_units(
    root, duration, seconds
):
    record(root, "a.wav", seconds=2.3)
    write_lines(
        root / "manifest.json",
        [json.dumps({"audio_filepath": "a.wav", "duration": duration, "text": "мама видит реку"})],
    )
    (u,) = detected(root, "manifest").utterances
    assert len(audio.load(u.audio, 8000).samples) == round(8000 * seconds)
    audio.forget()


def test_wav_scp_may_point_into_an_archive(root, prepared):
    for number, key in enumerate("abc", 1):
        record(root, f"{key}.wav", seconds=number)
    script = "".join(f"{key} {root}/{key}.wav\n" for key in "abc").encode()
    kaldi.run("wav-copy", "scp:-", f"ark,scp:{root}/w.ark,{root}/wav.scp", stdin=script)
    write_lines(root / "text", ["a да", "b нет", "c ну"])
    data = prepared({"format": "kaldi", "path": root, "split": THREE})
    assert data.table("utt2dur") == {"a": "1.000", "b": "2.000", "c": "3.000"}


def test_feats_scp_may_give_ranges(root, prepared):
    write_lines(root / "text", ["a да", "b нет", "c ну", "d да"])
    matrix = "r [ " + "\n".join(f"{n} 1 2" for n in range(20)) + " ]\n"
    (root / "f.ark").write_bytes(kaldi.run("copy-feats", "ark,t:-", "ark:-", stdin=matrix.encode()))
    write_lines(
        root / "feats.scp", ["a f.ark:2[0:4]", "b f.ark:2[5:14,0:2]", "c f.ark:2", "d f.ark:2[15:99]"]
    )
    data = prepared({"format": "kaldi", "path": root, "split": THREE}, most_left_out=0.5)
    assert data.table("utt2dur") == {"a": "0.050", "b": "0.100", "c": "0.200"}
    assert list(data.causes) == ["d"]


@pytest.mark.parametrize("stated", [0, 8000])
def test_a_wav_whose_header_was_never_finished_is_read_whole(root, stated):
    record(root, "a.wav")
    data = bytearray((root / "a.wav").read_bytes())
    data[4:8], data[40:44] = (36 + stated).to_bytes(4, "little"), stated.to_bytes(4, "little")
    (root / "b.wav").write_bytes(data)
    assert np.array_equal(audio.read(root / "b.wav", 8000), audio.read(root / "a.wav", 8000))


def test_a_tag_after_a_wav_is_not_sound(root):
    record(root, "a.wav")
    (root / "a.wav").write_bytes((root / "a.wav").read_bytes() + b"ID3" + bytes(9000))
    assert len(audio.read(root / "a.wav", 8000)) == 16000

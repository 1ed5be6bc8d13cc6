"""A finished experiment put to use."""

import numpy as np
import pytest
import soundfile
import soxr

from morphgrid.files import read_json, read_table, write_json
from morphgrid.scoring.align import edit_counts


@pytest.fixture(scope="module")
def recording(small, tmp_path_factory):
    """Five test utterances as one long recording, at another rate, on the right channel only."""
    said = dict(list(read_table(small.exp / "data/test/text").items())[:5])
    speech = np.concatenate([soundfile.read(small.exp / f"data/test/wav/{name}.wav")[0] for name in said])
    right = soxr.resample(speech, 16000, 44100)
    path = tmp_path_factory.mktemp("audio") / "моя запись.flac"
    soundfile.write(path, np.stack([0 * right, right], axis=1).clip(-1, 1), 44100)
    return path, [word for words in said.values() for word in words], len(speech) / 16000


def test_a_long_recording_is_transcribed(small, morphgrid, recording):
    path, said, seconds = recording
    name, words = morphgrid("transcribe", "--exp", small.exp, path).rstrip("\n").split("\t")
    assert seconds > 30
    assert name == "моя запись"
    assert edit_counts(said, words.split()).errors < 0.7 * len(said)


def test_ctm_has_times_in_order_and_trusts_right_words_more(small, morphgrid, recording):
    path, said, seconds = recording
    output = morphgrid("transcribe", "--exp", small.exp, "--cell", "tri3.syllable.kn4.pos-gnc", "--ctm", path)
    rows = [line.split() for line in output.splitlines()]
    edges = [edge for row in rows for edge in (float(row[2]), float(row[2]) + float(row[3]))]
    assert min(np.diff(edges)) > -0.011
    assert 0 < edges[0] < 2
    assert seconds - 2 < edges[-1] < seconds
    right, wrong = ([float(row[5]) for row in rows if (row[4] in said) == wanted] for wanted in (True, False))
    assert 1 >= np.mean(right) > np.mean(wrong) > 0


def test_silence_gives_no_words_and_spoils_none_whatever_code_made_the_experiment(small, morphgrid, tmp_path):
    exp = small.copy(tmp_path / "exp").exp
    for path in (exp / ".morphgrid/records").rglob("*.json"):
        write_json(path, (record := read_json(path)) | {"code": dict.fromkeys(record["code"], "other")})
    plain = min(exp.glob("data/test/wav/*"))
    speech, quiet = soundfile.read(plain)[0], np.zeros(30 * 16000)
    soundfile.write(tmp_path / "it's | padded.mp3", np.concatenate([quiet, speech, quiet]), 16000)
    soundfile.write(tmp_path / "silence.wav", quiet, 8000)
    output = morphgrid("transcribe", "--exp", exp, plain, *sorted(tmp_path.glob("*.*")))
    alone, padded, silence = (line.split("\t")[1] for line in output.splitlines())
    assert len(alone) > 50
    assert edit_counts(alone, padded).errors < 0.2 * len(alone)
    assert not silence
    assert not morphgrid("transcribe", "--exp", exp, "--ctm", tmp_path / "silence.wav")


def test_a_change_of_level_costs_few_letters(small, morphgrid, recording, tmp_path):
    path, said, _ = recording
    speech, rate = soundfile.read(path)
    speech[len(speech) // 2 :] *= 0.05
    soundfile.write(tmp_path / "uneven.wav", speech, rate)
    output = morphgrid("transcribe", "--exp", small.exp, path, tmp_path / "uneven.wav")
    letters = " ".join(said)
    even, uneven = (edit_counts(letters, line.split("\t")[1]).errors for line in output.splitlines())
    assert uneven < even + 0.04 * len(letters)


def test_mistakes_are_named(small, morphgrid, tmp_path):
    assert "no finished experiment" in morphgrid("transcribe", "--exp", tmp_path, "a.wav", status=2)
    (tmp_path / "b.wav").touch()
    message = morphgrid("transcribe", "--exp", small.exp, "a.wav", tmp_path / "b.wav", status=2)
    assert message == f"morphgrid: a.wav is missing\n{tmp_path}/b.wav is empty\n"
    twins = morphgrid("transcribe", "--exp", small.exp, "--ctm", "a b.wav", "a_b.wav", status=2)
    assert "would both be called a_b.wav" in twins
    assert "Did you mean 'tri3.word.kn3'" in morphgrid(
        "export", "--exp", small.exp, "--cell", "word.kn3", "x", status=2
    )
    assert "not an empty folder" in morphgrid("export", "--exp", small.exp, small.exp, status=2)


def test_another_experiments_model_is_reused(small, tmp_path):
    run = small.copy(tmp_path / "exp")
    reuse = ("--set", f'acoustic.reuse="{small.exp}/am/tri3"', "--set", "grid=[{units: word, lms: kn3}]")
    run(*reuse)
    assert run.rows["reused.word.kn3", "test"]["errors"] == small.rows["tri3.word.kn3", "test"]["errors"]
    assert "--num-ceps=20" in run(*reuse, "--set", "features.cepstra=13", status=2).stderr
    moved = "speech.corpora.festvox.split={train: {last: ru_0020}, test: {first: ru_0030, last: ru_0032}}"
    assert (
        "utterances of test, such as ru_003"
        in run(*reuse, "--set", moved, "--stop-stage", "4", status=2).stderr
    )


def test_validate_names_every_reason_why_a_model_cannot_be_reused(small, morphgrid, builders, tmp_path):
    said = list(read_table(small.exp / "data/train/text").items())[:3]
    builders.folder(
        tmp_path / "c", [(n, n, small.exp / f"data/train/wav/{n}.wav", " ".join(w)) for n, w in said]
    )
    recipe = "extends: standard\nlanguage: ru\nspeech: {corpora: {c: {format: folder, path: c}}}"
    (tmp_path / "my.yaml").write_text(recipe, encoding="utf-8")
    command = "validate", "--recipe", tmp_path / "my.yaml", "--set", f'acoustic.reuse="{small.exp}/am/tri3"'
    assert "2 problem(s)" in morphgrid(*command, status=2)
    message = morphgrid(*command, "--set", "features.cepstra=13", "--set", "lexicon.kind=graphemic", status=2)
    for part in (
        "other features: --num-ceps=20.",
        "other phones",
        "1 utterances of dev",
        "1 utterances of test",
    ):
        assert part in message


@pytest.mark.full
def test_a_language_without_rules_works_with_letters_and_statistical_units(small, tmp_path):
    run = small.copy(tmp_path / "exp")
    grid = "grid=[{units: sentencepiece, lms: kn4}]"
    run(
        "--set",
        "language=be",
        "--set",
        "lexicon.kind=graphemic",
        "--set",
        grid,
        "--set",
        "speech.most_left_out=0.5",
    )
    assert float(run.rows["tri3.sentencepiece.kn4", "test"]["cer"]) < 35

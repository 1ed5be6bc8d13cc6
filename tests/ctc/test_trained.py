"""A CTC model over the smallest Whisper's encoder, from training to its use."""

import subprocess
from itertools import pairwise

import pytest

import morphgrid
from morphgrid.files import read_table
from morphgrid.scoring.align import character_error_counts

CELL, GREEDY = "ctc.syllable.kn4", "ctc.greedy"


def test_a_cell_makes_far_fewer_errors_than_the_greedy_output(neural):
    greedy, cell = (neural.rows[name, "test"] for name in (GREEDY, CELL))
    assert (greedy["unit"], greedy["lm"], greedy["acoustic_model"]) == ("greedy", "none", "ctc")
    assert float(greedy["cer"]) < 30
    assert float(cell["wer"]) < 0.8 * float(greedy["wer"])


@pytest.mark.parametrize("cell", [CELL, GREEDY])
def test_a_recording_is_transcribed_with_times_and_confidences(neural, cell):
    name, (path,) = next(iter(read_table(neural.exp / "data/test/wav.scp").items()))
    (words,) = morphgrid.Experiment(neural.exp).timed_words(neural.exp / path, cell).values()
    expected = read_table(neural.exp / f"rescore/{cell}/test/words.txt")[name]
    errors = character_error_counts({name: expected}, {name: [word.text for word in words]})[name]
    assert errors < 0.2 * len(" ".join(expected))
    assert all(a.start < a.start + a.seconds <= b.start + 1e-6 for a, b in pairwise(words))
    assert 0 < min(word.confidence for word in words) < max(word.confidence for word in words) <= 1 + 1e-6


def test_an_export_recognises_as_the_cell_did(neural, tmp_path):
    morphgrid.Experiment(neural.exp).export(tmp_path / "model", CELL)
    command = [tmp_path / "model/decode.sh", "data/test/wav.scp"]
    lines = subprocess.check_output(command, cwd=neural.exp, encoding="utf-8").splitlines()
    expected = read_table(neural.exp / f"rescore/{CELL}/test/words.txt")
    assert sum(line.split()[1:] == expected[line.split()[0]] for line in lines) >= len(expected) - 1


@pytest.mark.full
def test_another_experiment_reuses_the_model_with_the_same_results(neural, tmp_path):
    other = neural.copy(tmp_path / "other", "neural")
    other("--set", f"acoustic.reuse={neural.exp}/am/ctc")
    for name in (CELL, GREEDY):
        reused = other.rows[name.replace("ctc", "reused"), "test"]
        assert reused["errors"] == neural.rows[name, "test"]["errors"]

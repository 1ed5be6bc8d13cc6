"""A hybrid model from its recipe to its uses, with the smallest Whisper."""

import json
import subprocess
import time

import numpy as np
import pytest
import soundfile
import soxr

from morphgrid.acoustics.reuse import mismatches
from morphgrid.corpora.speech.prepared import Transcripts
from morphgrid.errors import UserError
from morphgrid.files import own_lines, read_json, read_table
from morphgrid.pipeline.results.plan import Plan
from morphgrid.recipe.loading import load_recipe
from morphgrid.resources import ROOT
from morphgrid.scoring.align import edit_counts

CELL, GMM = "hybrid.syllable.kn4", "tri2.syllable.kn4"


def errors(run, cell):
    return sum(int(run.rows[cell, subset]["errors"]) for subset in ("dev", "test"))


def test_the_hybrid_beats_its_gmm_on_that_gmms_graph(neural):
    assert errors(neural, CELL) < errors(neural, GMM)
    assert not list(neural.exp.glob("graph/hybrid*"))


def test_the_provenance_has_the_encoders_revision_and_checksum(neural):
    provenance = read_json(neural.exp / "provenance.json")
    (model,) = provenance["models"]
    assert (model["name"], len(model["revision"]), len(model["sha256"])) == ("openai/whisper-tiny", 40, 64)
    assert model["sha256"] in (neural.exp / "report.html").read_text(encoding="utf-8")
    assert "torch" in provenance["versions"]


def test_training_goes_on_after_kill_9_to_the_same_weights(neural, tmp_path):
    run = neural.copy(tmp_path / "exp", "neural")
    run.forget("am/hybrid")
    process = run.start("--stop-stage", "4")
    while not list(run.exp.glob(".morphgrid/checkpoints/**/state")):
        assert process.poll() is None
        time.sleep(0.05)
    process.kill()
    process.communicate()
    assert "went on from where it was interrupted" in run("--stop-stage", "4").stderr
    weights = "am/hybrid/network.safetensors"
    assert (run.exp / weights).read_bytes() == (neural.exp / weights).read_bytes()


@pytest.mark.parametrize(
    ("setting", "said"),
    [("encoder=openai/whisper-tinny", "does not offer it"), ("layers=[3, 5]", "the encoder has only 4")],
)
def test_a_wrong_encoder_stops_the_run_before_any_training(neural, tmp_path, setting, said):
    run = neural.copy(tmp_path / "exp", "neural")
    run.forget("am")
    assert said in run("--set", f"acoustic.models.hybrid.{setting}", status=2).stderr
    assert not (run.exp / "am").exists()


def test_a_long_recording_at_another_rate_gets_words_and_times(neural, morphgrid, tmp_path):
    texts = dict(list(read_table(neural.exp / "data/test/text").items())[:4])
    speech = np.concatenate([soundfile.read(neural.exp / f"data/test/wav/{name}.wav")[0] for name in texts])
    soundfile.write(tmp_path / "long.flac", soxr.resample(speech, 16000, 44100).clip(-1, 1), 44100)
    output = morphgrid("transcribe", "--exp", neural.exp, "--cell", CELL, "--ctm", tmp_path / "long.flac")
    rows, said = [line.split() for line in output.splitlines()], " ".join(map(" ".join, texts.values()))
    assert edit_counts(said, " ".join(row[4] for row in rows)).errors < 0.25 * len(said)
    edges = [edge for row in rows for edge in (float(row[2]), float(row[2]) + float(row[3]))]
    assert min(np.diff(edges)) > -0.011
    assert 0 < edges[0] < 2 and 0 < len(speech) / 16000 - edges[-1] < 2


def test_the_network_puts_words_where_its_gmm_does(neural, morphgrid, tmp_path):
    found = []
    for cell in (CELL, GMM):
        morphgrid(
            "align", "--exp", neural.exp, "--cell", cell, "--set", "dev", "--format", "ctm", tmp_path / cell
        )
        found.append([line.split() for line in own_lines(tmp_path / cell / "words.ctm")])
    assert [row[4] for row in found[0]] == [row[4] for row in found[1]]
    ours, gmms = (np.array([float(row[2]) for row in rows]) for rows in found)
    assert np.median(np.abs(ours - gmms)) < 0.011


def exported_words(morphgrid, exp, folder):
    morphgrid("export", "--exp", exp, "--cell", CELL, model := folder / "my model")
    output = subprocess.check_output([model / "decode.sh", "data/test/wav.scp"], cwd=exp, encoding="utf-8")
    return {name: words for name, *words in map(str.split, output.splitlines())}


def differences(exported, own):
    return sum(edit_counts(words, exported[name]).errors for name, words in own.items())


def test_an_export_gives_the_cells_own_words(neural, morphgrid, tmp_path):
    own = read_table(neural.exp / f"rescore/{CELL}/test/words.txt")
    # Homophones such as поробщем and поробщим can tie exactly, and Kaldi may take the other.
    assert differences(exported_words(morphgrid, neural.exp, tmp_path), own) <= 3


def test_a_reused_hybrid_gives_the_same_words(neural, tmp_path):
    run = neural.copy(tmp_path / "exp", "neural")
    run("--set", f'acoustic.reuse="{neural.exp}/am/hybrid"', "--stop-stage", "9")
    words = read_table(run.exp / "rescore/reused.syllable.kn4/test/words.txt")
    assert words == read_table(neural.exp / f"rescore/{CELL}/test/words.txt")
    # The copy's experiment has a training set of its own, which says nothing of what the model has heard.
    (problem,) = mismatches(run.exp / "am/reused", None, None, Transcripts({}))
    assert "is itself reused" in problem


@pytest.mark.full
def test_dev_chooses_between_inputs_and_parents_of_which_one_is_adapted(small, morphgrid, tmp_path):
    run = small.copy(tmp_path / "exp")
    last = {"kind": "hybrid", "perturbed_copies": 0, "width": 192, "blocks": 2, "epochs": 4}
    last["choose"] = {"encoder": ["openai/whisper-tiny", None], "starts_from": ["tri3", "mono"]}
    run("--set", f"acoustic.models.last={json.dumps(last)}", "--set", "grid=[{units: syllable, lms: kn4}]")
    assert read_json(run.exp / "am/last/choice.json")["chosen"] == "openai_whisper-tiny-tri3"
    assert errors(run, "last.syllable.kn4") < 1.15 * errors(small, "tri3.syllable.kn4")
    assert len(morphgrid("transcribe", "--exp", run.exp, min(run.exp.glob("data/test/wav/*")))) > 50


@pytest.mark.full
def test_a_network_on_adapted_features_can_be_put_to_every_use(small, morphgrid, tmp_path):
    run, cell = small.copy(tmp_path / "exp"), ("--cell", CELL)
    keys = "width: 128, blocks: 2, epochs: 10, batch_seconds: 10, input_dropout: 0, time_masking: 0"
    hybrid = f"acoustic.models.hybrid={{kind: hybrid, adapted: true, {keys}}}"
    grid = ("--set", "grid=[{units: syllable, lms: kn4}]")
    run("--set", hybrid, *grid)
    # Half an hour of speech is too little for a network without an encoder to beat its GMM.
    assert errors(run, CELL) < 1.3 * errors(small, "tri3.syllable.kn4")
    own = read_table(run.exp / f"rescore/{CELL}/test/words.txt")
    assert differences(exported_words(morphgrid, run.exp, tmp_path), own) <= 3
    assert morphgrid("transcribe", "--exp", run.exp, *cell, "--ctm", min(run.exp.glob("data/test/wav/*")))
    other = small.copy(tmp_path / "other")
    reuse = ("--set", f'acoustic.reuse="{run.exp}/am/hybrid"', *grid, "--stop-stage", "9")
    other(*reuse)
    assert read_table(other.exp / "rescore/reused.syllable.kn4/test/words.txt") == own
    assert "has other features" in other(*reuse, "--set", "features.cepstra=13", status=2).stderr


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("adapted: true, starts_from: tri2", "needs a `sat` model"),
        ("adapted: true, encoder: openai/whisper-tiny", "no use for this key"),
        ("choose: {adapted: [true, false]}", "Train two models"),
        ("layers: [2]", "layers of an `encoder`"),
    ],
)
def test_keys_that_contradict_each_other_are_refused(keys, said):
    with pytest.raises(UserError, match=said):
        recipe = load_recipe(
            ROOT / "tests/recipes/small.yaml", [f"acoustic.models.net={{kind: hybrid, {keys}}}"]
        )
        Plan(recipe.study()).tasks()


def test_each_fold_trains_its_own_network_on_one_copy_of_the_encoder(tmp_path):
    hybrid = "acoustic.models.hybrid={kind: hybrid, encoder: openai/whisper-tiny}"
    study = load_recipe(ROOT / "recipes/pl_pos.yaml", [hybrid, "acoustic.decode=hybrid"]).study()
    names = [task.name for task in Plan(study, (tmp_path, tmp_path)).tasks()]
    assert [name for name in names if "sources/models" in name] == ["sources/models/openai--whisper-tiny"]
    for fold in study.speech.folds:
        assert {f"folds/{fold}/am/hybrid", f"folds/{fold}/frame_scores/hybrid/test"} <= set(names)
    assert len(study.speech.folds) > 1


def test_tasks_keep_their_names_when_encoders_move_and_namesakes_stay_apart(tmp_path):
    def names(root):
        models = [f'acoustic.models.{kind}.encoder="{root}/{kind}/final"' for kind in ("hybrid", "ctc")]
        study = load_recipe(ROOT / "tests/recipes/neural.yaml", models).study()
        return [task.name for task in Plan(study, (tmp_path, tmp_path)).tasks()]

    assert (here := names(tmp_path / "here")) == names(tmp_path / "there")
    assert sum(name.startswith("sources/models/") for name in here) == 2

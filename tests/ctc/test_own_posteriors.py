"""A user's posteriors from end to end: pieces as labels, no GMM, and a language without rules."""

import random
import shutil

import numpy as np
import pytest
import soundfile

import morphgrid
from morphgrid.ctc.labels import Labels
from morphgrid.errors import UserError
from morphgrid.experiment.validate import Validation
from morphgrid.files import write_lines
from morphgrid.recipe.loading import load_recipe

WORDS = "talo talossa talosta kala kalassa kalasta on ja ei tuli tuuli sana sanassa iso".split()  # noqa: SIM905
NAMES = [*"ALOSTKNJEIU▁", "▁TA", "▁KA", "SSA", "OS", "AS", "▁ON"]
LABELS = Labels(("", *(name.lower().replace("▁", " ") for name in NAMES)))
STEP = 0.04
RECIPE = """
language: fi
lexicon: {kind: graphemic}
speech:
  corpora:
    own:
      path: speech
      format: folder
      split: {train: {first: u00, last: u03}, dev: {first: u04, last: u13}, test: {first: u14, last: u23}}
text:
  sources: {own: {path: text.txt}}
acoustic:
  models:
    mine: {kind: ctc, posteriors: posteriors, labels: labels.txt}
units:
  pieces: {kind: sentencepiece, size: 24, marks: left}
lms:
  kn3: {order: 3}
rescoring:
  words: {kind: vocabulary}
grid:
  - {units: pieces, lms: kn3, rescoring: words}
"""


@pytest.fixture(scope="module")
def own(tmp_path_factory, say):
    """A model that prefers a wrong label in one frame of twenty. Its blank is last, and not listed."""
    folder, rng, noise = tmp_path_factory.mktemp("own"), random.Random(0), np.random.default_rng(0)
    (folder / "posteriors").mkdir()
    for name in (f"u{number:02}" for number in range(24)):
        write_lines(folder / f"speech/{name}.txt", [" ".join(words := rng.choices(WORDS, k=7))])
        logits = say(words, LABELS, rng) / 3
        for row in logits:
            if row.argmax() and rng.random() < 0.05:
                row[rng.randrange(1, 12)] = 0.5
        np.save(folder / f"posteriors/{name}.npy", np.roll(logits, -1, axis=1))
        soundfile.write(folder / f"speech/{name}.wav", noise.normal(0, 0.1, len(logits) * 640), 16000)
    write_lines(folder / "text.txt", (" ".join(rng.choices(WORDS, k=5)) + "." for _ in range(400)))
    write_lines(folder / "labels.txt", NAMES)
    (folder / "recipe.yaml").write_text(RECIPE)
    return folder


@pytest.fixture(scope="module")
def exp(own):
    return morphgrid.run(own / "recipe.yaml", exp=own / "exp", data=own / "data")


def test_the_language_model_mends_what_the_greedy_row_gets_wrong(exp):
    rows = exp.results.query("set == 'test'").set_index("cell")
    assert set(rows.index) == {"mine.greedy", "mine.pieces.kn3", "mine.pieces.kn3.words"}
    assert rows.errors["mine.greedy"] > 15
    assert rows.errors["mine.pieces.kn3.words"] <= 2


def test_no_task_needs_pytorch(exp):
    assert "numpy" in exp.provenance["versions"]
    assert not {"torch", "transformers", "safetensors"} & exp.provenance["versions"].keys()


def test_words_are_aligned_at_the_posteriors_own_frame_rate(exp, own, tmp_path):
    exp.align(tmp_path / "a.ctm", "ctm", cell="mine.greedy")
    rows = [line.split() for line in (tmp_path / "a.ctm").read_text().splitlines()]
    assert len(rows) == 20 * 7
    last = [row for row in rows if row[0] == "u05"][-1]
    spoken = np.flatnonzero(np.load(own / "posteriors/u05.npy").argmax(axis=1) < NAMES.index("▁"))
    assert float(last[2]) + float(last[3]) == pytest.approx(spoken[-1] * STEP, abs=0.35)


def test_new_recordings_and_exports_are_refused(exp, own, tmp_path):
    with pytest.raises(UserError, match="cannot recognise new recordings"):
        exp.transcribe(own / "speech/u00.wav")
    with pytest.raises(UserError, match="no acoustic model to export"):
        exp.export(tmp_path / "model")


def test_posteriors_behind_an_unchanged_script_file_are_noticed_to_change(exp, own, tmp_path):
    shutil.copytree(own, folder := tmp_path / "own")
    files = sorted((folder / "posteriors").iterdir())
    write_lines(folder / "all.scp", (f"{file.stem} posteriors/{file.name}" for file in files))

    def greedy_errors():
        settings = {"acoustic.models.mine.posteriors": folder / "all.scp"}
        again = morphgrid.run(folder / "recipe.yaml", exp=folder / "exp", data=own / "data", set=settings)
        return again.results.query("set == 'test'").set_index("cell").errors["mine.greedy"]

    before = greedy_errors()
    for file in files[-3:]:
        np.save(file, np.load(file)[::-1])
    assert greedy_errors() > before


@pytest.mark.full
def test_the_greedy_row_is_pooled_over_folds_and_stands_in_tables_and_further_test_sets(exp, own, tmp_path):
    def fold(**sets):
        return {
            name: {"first": f"u{first:02}", "last": f"u{last:02}"} for name, (first, last) in sets.items()
        }

    folds = {
        "a": fold(train=(0, 1), dev=(4, 13), test=(14, 18), test_more=(2, 2)),
        "b": fold(train=(0, 1), dev=(14, 18), test=(19, 23), test_more=(3, 3)),
    }
    settings = {
        "speech.corpora.own.split": None,
        "speech.corpora.own.folds": folds,
        "combinations.both.cells": ["pieces.kn3", "pieces.kn3.words"],
        "tables.gain": {
            "title": "Gain",
            "baseline": "greedy",
            "rows": {"No LM": "greedy", "LM": "pieces.kn3"},
        },
    }
    folded = morphgrid.run(own / "recipe.yaml", exp=tmp_path / "exp", data=own / "data", set=settings)
    whole, pooled = (one.results.set_index(["cell", "set"]).errors for one in (exp, folded))
    assert pooled["mine.greedy", "test"] == whole["mine.greedy", "test"]
    assert pooled["mine.combination.both", "test_more"] < pooled["mine.greedy", "test_more"]
    assert "No LM" in (tmp_path / "exp/report.html").read_text(encoding="utf-8")
    assert folded.nbest("mine.pieces.kn3.words").utterance.nunique() == 10
    with pytest.raises(UserError, match="no N-best lists"):
        folded.nbest("mine.greedy")


def problems(folder, *settings):
    return Validation(load_recipe(folder / "recipe.yaml", settings).study(), folder, folder).problems


def test_validate_names_each_fault_of_labels_and_posteriors(own, tmp_path):
    shutil.copytree(own, folder := tmp_path / "own", ignore=shutil.ignore_patterns("exp"))
    assert problems(folder) == []
    write_lines(folder / "labels.txt", [name.replace("E", "Z") for name in NAMES])
    assert "do not cover the text: no label spells e" in problems(folder)[0]
    write_lines(folder / "labels.txt", NAMES[::-1])
    assert "do not spell what was said" in problems(folder)[0]
    (folder / "posteriors/u05.npy").unlink()
    assert "no posteriors for 1 of the 10 utterances of the set dev, such as u05" in problems(folder)[0]


def test_the_wrong_posteriors_stop_a_run_before_any_training(own, tmp_path):
    shutil.copytree(own / "posteriors", wrong := tmp_path / "wrong", ignore=shutil.ignore_patterns("u20.npy"))
    settings = {"acoustic.models.mine.posteriors": wrong, "acoustic.models.mono.kind": "mono"}
    with pytest.raises(morphgrid.errors.MorphgridError, match="no posteriors for 1 of the 10"):
        morphgrid.run(own / "recipe.yaml", exp=tmp_path / "exp", data=own / "data", set=settings)
    assert not (tmp_path / "exp/am/mono").exists()


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("epochs=3", "is for training"),
        ("model=facebook/wav2vec2-base-960h", "either `model` or `posteriors`"),
        ("labels=null", "need the list of their labels"),
        ("posteriors=null", "is for `model` or `posteriors`"),
        ("choose={beam: [9, 12]}", "can be chosen"),
    ],
)
def test_a_key_that_would_have_no_effect_is_refused(own, setting, cause):
    with pytest.raises(UserError, match=cause):
        load_recipe(own / "recipe.yaml", [f"acoustic.models.mine.{setting}"])

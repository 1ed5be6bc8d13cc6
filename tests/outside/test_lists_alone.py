"""A recipe with another recogniser's lists and no acoustic model, from `validate` to the report."""

import json
import random
import subprocess
import sys
from itertools import product
from types import SimpleNamespace

import pytest

from morphgrid import Experiment
from morphgrid.errors import UserError
from morphgrid.experiment.validate import Validation
from morphgrid.files import own_lines, read_table, write_lines
from morphgrid.recipe.loading import load_recipe

# A language without rules, so that even its letters must come from the text.
RECIPE = """
language: fi
lexicon: {kind: graphemic}
references: {dev: dev.txt, test: test.txt}
text: {sources: {news: {path: news.txt}}}
units: {word: {kind: word}}
lms: {wb2: {order: 2, smoothing: witten-bell}}
rescoring:
  lm: {kind: ngram, unit: word, lm: wb2}
  mine: {kind: scores, files: {dev: dev.mine.jsonl, test: test.mine.jsonl}}
outside:
  other: {lists: {dev: lists.jsonl, test: lists.jsonl}, rescoring: [lm, lm+mine]}
"""
SLOTS = [
    "äiti isä poika tyttö kissa",
    "näkee ostaa myy pesee",
    "ison pienen uuden",
    "talon auton veneen kirjan",
]


@pytest.fixture(scope="module")
def alone(tmp_path_factory, recipe_run):
    """In every other list the recogniser prefers words in a wrong order, and in each sixth a wrong verb."""
    folder, sentences = tmp_path_factory.mktemp("alone"), list(product(*map(str.split, SLOTS)))
    random.Random(0).shuffle(sentences)
    write_lines(folder / "news.txt", (f"{' '.join(own).capitalize()}." for own in sentences[60:]))
    lines = []
    for subset, own in ("dev", sentences[:30]), ("test", sentences[30:60]):
        said, scores = {f"{subset}{number}": words for number, words in enumerate(own)}, []
        write_lines(folder / f"{subset}.txt", (f"{name} {' '.join(said[name])}" for name in said))
        for number, (name, (a, b, c, d)) in enumerate(said.items()):
            right, verb = f"{a} {b} {c} {d}", "myy" if b != "myy" else "pesee"
            heard = {right: -1, f"{a} {c} {b} {d}": -0.5 if number % 2 else -2, f"{a} zoom oy": -3}
            heard[f"{a} {verb} {c} {d}"] = -4 if number % 6 else -0.1
            ranked = sorted(heard.items(), key=lambda entry: -entry[1])
            lines.append({"id": name, "hypotheses": [{"text": f"{t}.", "score": s} for t, s in ranked]})
            scores += ({"utterance": name, "words": text, "cost": 5 * (text != right)} for text in heard)
        write_lines(folder / f"{subset}.mine.jsonl", map(json.dumps, scores))
    write_lines(folder / "lists.jsonl", map(json.dumps, lines))
    write_lines(folder / "mine.yaml", [RECIPE])
    run = recipe_run(folder / "exp")
    run.recipe = folder / "mine.yaml"
    run()
    return SimpleNamespace(run=run, folder=folder)


def test_our_model_mends_the_order_and_the_users_scores_the_rest(alone):
    rows = {cell: row for (cell, subset), row in alone.run.rows.items() if subset == "test"}
    plain, rescored, both = (rows[f"outside.other{end}"] for end in ("", ".lm", ".lm+mine"))
    assert (plain["errors"], plain["oracle_wer"], plain["verdict"]) == ("35", "0.00", "worse")
    assert 0 < int(rescored["errors"]) <= 8
    assert (both["errors"], both["verdict"], both["rescoring"]) == ("0", "winner", "ngram+scores")
    assert "outside.other.lm+mine" in (alone.run.exp / "report.html").read_text(encoding="utf-8")
    assert read_table(alone.run.exp / "text/all/words.txt").keys() == set(" ".join(SLOTS).split())


def test_validate_describes_the_references_the_lists_and_the_scores(alone, tmp_path):
    found = Validation(load_recipe(alone.run.recipe).study(), tmp_path, tmp_path)
    assert not found.problems
    assert "dev: 30 utterances, 120 words" in found.facts
    assert "outside other, test: 30 of 30 utterances, with 120 hypotheses" in found.facts
    assert any(fact.startswith("rescoring mine: dev: 120 scores") for fact in found.facts)


def test_the_command_writes_what_python_returns_and_spares_a_scored_file(alone, tmp_path):
    out, experiment = tmp_path / "lists.jsonl", Experiment(alone.run.exp)
    subprocess.run([sys.executable, "-m", "morphgrid", "nbest", "--exp", alone.run.exp, out], check=True)
    rows = list(map(json.loads, own_lines(out)))
    assert rows == experiment.nbest().to_dict("records")
    assert {"acoustic", "lm.lm", "lm.unknown", "mine.cost", "total"} < rows[0].keys()
    assert {row["lm.unknown"] for row in rows if "zoom" in row["words"]} == {6}
    assert experiment.export_nbest(out, "outside.other", "dev") == "outside.other"
    write_lines(out, [json.dumps(json.loads(line) | {"score": -1}) for line in own_lines(out)])
    with pytest.raises(UserError, match="is not overwritten"):
        experiment.export_nbest(out)


def test_lists_from_a_file_cannot_transcribe(alone, tmp_path):
    (tmp_path / "a.wav").touch()
    with pytest.raises(UserError, match="has no acoustic model"):
        Experiment(alone.run.exp).transcribe(tmp_path / "a.wav")

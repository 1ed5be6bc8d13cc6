import re

import numpy as np
import pytest
import soundfile

from morphgrid.corpora.speech.prepared import Transcripts
from morphgrid.errors import UserError
from morphgrid.experiment.validate import Validation
from morphgrid.files import write_json, write_lines
from morphgrid.pipeline.results.plan import Plan
from morphgrid.recipe.loading import load_recipe

LISTS = "lists: {dev: d, test: t}"
ALONE = ["language: ru", "references: {dev: d, test: t}", "text: {sources: {a: {path: a}}}"]
MODELS = ["extends: demo", "acoustic: {decode: [tri1, tri2]}", "grid: [{units: [word, morpheme], lms: kn3}]"]


def load(folder, *lines):
    write_lines(folder / "mine.yaml", lines)
    return load_recipe(folder / "mine.yaml")


def planned(recipe):
    return {task.name: task for task in Plan(recipe.study()).tasks()}


def test_a_combination_is_named_after_a_model_only_if_each_model_has_one(tmp_path):
    recipe = load(
        tmp_path,
        *MODELS,
        f"outside: {{w: {{{LISTS}, rescoring: pos-gnc}}, plain: {{dev: d, test: t}}}}",
        "combinations:",
        "  old: {cells: [word.kn3, morpheme.kn3]}",
        "  each: {cells: [word.kn3, outside.plain]}",
        "  all: {cells: [tri1.word.kn3, tri2.word.kn3, outside.w.pos-gnc], rescoring: pos-gnc}",
    )
    tasks = planned(recipe)
    rows = {row["labels"]["cell"]: row["labels"] for row in tasks["score/_all"].cells}
    kinds = {name: type(tasks[f"rescore/{name}/test"]).__name__ for name in rows if "combination" in name}
    assert kinds == {
        **{f"{am}.combination.old": "Combine" for am in ("tri1", "tri2")},
        **{f"{am}.combination.each": "Vote" for am in ("tri1", "tri2")},
        "combination.all": "RankLists",
    }
    assert rows["combination.all"]["acoustic_model"] == "tri1+tri2+w"
    assert rows["tri2.combination.old"]["acoustic_model"] == "tri2"
    assert rows["outside.w.pos-gnc"]["rescoring"] == "pos-gnc"
    assert not tasks["rescore/tri1.combination.each/test"].systems[1].reconcile
    untimed = {name for name in rows if tasks[f"score/{name}/test"].folds[""].get("untimed")}
    assert untimed == {name for name in rows if name.endswith((".each", ".all")) or "outside.w" in name}
    write_json(tmp_path / "recipe.json", recipe.model_dump(mode="json", exclude_unset=True))
    assert load_recipe(tmp_path / "recipe.json").study() == recipe.study()


def test_without_an_acoustic_model_nothing_acoustic_is_planned(tmp_path):
    recipe = load(
        tmp_path,
        "extends: standard",
        "acoustic: null",
        *ALONE,
        "lms: {kn5: {order: 5}}",
        "rescoring:",
        "  lm: {kind: ngram, lm: kn5, unit: word, sweep: {unit: [word, morpheme]}}",
        "  v: {kind: vocabulary}",
        "  unused: {kind: ngram, unit: word, lm: removed}",
        f"outside: {{part: {{test: t}}, w: {{{LISTS}, rescoring: [lm, v]}}}}",
    )
    tasks = planned(recipe)
    assert not [name for name in tasks if name.startswith(("am/", "features/", "graph/", "decode/"))]
    rows = [row["labels"]["cell"].removeprefix("outside.") for row in tasks["score/_all"].cells]
    assert rows == ["w", "part", "w.lm-word", "w.lm-morpheme", "w.v"]
    assert tasks["counts/morpheme/all"].order == 5


def test_text_is_asked_for_only_if_a_rescoring_learns_from_it(tmp_path):
    write_lines(tmp_path / "said", ["u1 kissa"])
    write_lines(tmp_path / "heard", ['{"id": "u1", "text": "kassa", "score": 0}'])
    lines = ["language: fi", "references: {dev: said, test: said}", "rescoring: {v: {kind: vocabulary}}"]

    def problems(added):
        entry = f"outside: {{w: {{lists: {{dev: heard, test: heard}}, rescoring: [{added}]}}}}"
        return Validation(load(tmp_path, *lines, entry).study(), tmp_path, tmp_path).problems

    assert problems("") == []
    assert "Add `text.sources`" in problems("v")[0]


def test_the_training_set_may_be_empty_only_without_an_acoustic_model(tmp_path):
    (tmp_path / "c").mkdir()
    for name in ("dev", "test"):
        soundfile.write(tmp_path / f"c/{name}.wav", np.sin(np.arange(16000) / 5) / 2, 16000)
    write_lines(tmp_path / "c/all.csv", ["audio,text,set", "dev.wav,да,dev", "test.wav,нет,test"])
    write_lines(tmp_path / "heard", ["dev\tда", "test\tда"])
    lines = ["language: ru", "speech: {corpora: {c: {format: table, path: c}}}"]
    lines.append("outside: {w: {dev: heard, test: heard}}")
    alone, trained = load(tmp_path, *lines), load(tmp_path, "extends: standard", *lines)
    assert not Validation(alone.study(), tmp_path, tmp_path).problems
    planned(alone)["data"].make(tmp_path / "data")
    assert Transcripts.read(tmp_path / "data").sets.keys() == {"dev", "test"}
    with pytest.raises(UserError, match="train has 0 usable utterances"):
        planned(trained)["data"].make(tmp_path / "again")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (ALONE, "name the recognisers that are to be scored"),
        ([*ALONE, "outside: {w: {test: t}}"], "one recogniser must have every set"),
        (["extends: demo", ALONE[1]], "Write `speech: null`"),
        (["extends: demo", "acoustic: null"], "give `speech` and `acoustic`"),
        (["extends: demo", "acoustic: null", f"outside: {{w: {{{LISTS}}}}}"], "write `grid: null`"),
        (["language: ru", "references: {test: t}"], "give a file for `dev` and one for a test set"),
        (
            [*ALONE, f"outside: {{w: {{{LISTS}}}}}", "statistics: {resample: speaker}"],
            "`references.speakers`",
        ),
        ([*ALONE, f"outside: {{w: {{{LISTS}, rescoring: lm}}}}"], "'lm' is not in `rescoring`"),
        ([*ALONE, f"outside: {{w: {{{LISTS}, score: a, cost: b}}}}"], "give `score` or `cost`, not both"),
        ([*MODELS, "outside: {w: {test: t, rescoring: pos-gnc}}"], "one hypothesis cannot be rescored"),
        ([*MODELS, "outside: {w: {lists: {test: t}, rescoring: pos-gnc}}"], "needs lists for dev too"),
        ([*MODELS, "outside: {w: {modle: m}}"], "Did you mean 'model'?"),
        (
            [*MODELS, "outside: {w: {test: t}}", "combinations: {c: {cells: [word.kn3, outside.w]}}"],
            "no file for dev",
        ),
        (
            [*MODELS, "combinations: {c: {cells: [word.kn3, tri3.word.kn3]}}"],
            "'tri3.word.kn3' is not in the grid",
        ),
        (
            [
                *ALONE,
                "rescoring: {lm: {kind: ngram, unit: a, lm: b}}",
                f"outside: {{w: {{{LISTS}, rescoring: lm}}}}",
            ],
            "'a' is not in `units`",
        ),
        (
            [
                *ALONE,
                "rescoring: {s: {kind: scores, files: {dev: d}}}",
                f"outside: {{w: {{{LISTS}, rescoring: s}}}}",
            ],
            "there is no file for test",
        ),
        (
            [
                "language: fi",
                "lexicon: {kind: graphemic}",
                *ALONE[1:],
                "rescoring: {p: {kind: pos}}",
                f"outside: {{w: {{{LISTS}, rescoring: p}}}}",
            ],
            "cannot have the `pos` of p",
        ),
    ],
)
def test_a_mistake_is_named(tmp_path, lines, message):
    with pytest.raises(UserError, match=re.escape(message)):
        load(tmp_path, *lines)


def test_validate_names_an_utterance_that_is_too_long_for_attention_but_not_for_whisper(tmp_path):
    (tmp_path / "c").mkdir()
    for name, seconds in {"dev": 30, "test": 31}.items():
        soundfile.write(tmp_path / f"c/{name}.wav", np.sin(np.arange(16000 * seconds) / 5) / 2, 16000)
    write_lines(tmp_path / "c/all.csv", ["audio,text,set", "dev.wav,да,dev", "test.wav,нет,test"])
    lines = ["language: ru", "speech: {corpora: {c: {format: table, path: c}}}"]
    lines.append("rescoring: {judge: {kind: attention, model: not/fetched}}")

    def problems(added):
        entry = f"outside: {{w: {{model: not/fetched, rescoring: [{added}]}}}}"
        return Validation(load(tmp_path, *lines, entry).study(), tmp_path, tmp_path).problems

    assert problems("") == []
    (problem,) = problems("judge")
    assert problem.startswith("rescoring.judge: ") and "test has 1 over that, such as test (31 s)" in problem

import json
import random
import re

import pytest

from morphgrid.corpora.outside import read_outside_lists
from morphgrid.corpora.references import read_set
from morphgrid.corpora.scored_texts import ScoreKeys
from morphgrid.corpora.speech.prepared import Transcripts
from morphgrid.engine.task import Source
from morphgrid.errors import UserError
from morphgrid.experiment.nbest import json_lines, rows_of
from morphgrid.files import read_table, write_lines, write_table
from morphgrid.languages import load_language
from morphgrid.pipeline import folders
from morphgrid.pipeline.outside.lists import ReadLists, write_lists
from morphgrid.pipeline.results.outside import ReadOutside, Reconcile
from morphgrid.rescoring.given import GivenScores
from morphgrid.rescoring.nbest import NBest

RU = load_language("ru")
SPEECH = Transcripts({"dev": {"d1": ["да"]}, "test": {"u1": ["да"], "u2": ["нет"]}})
BOTH = [("да", -1.5), ("два", -4.0)]


def saved(folder, *lines):
    write_lines(
        path := folder / "lists.jsonl", (own if isinstance(own, str) else json.dumps(own) for own in lines)
    )
    return path


def read(folder, *lines, speech=SPEECH, fold="", **keys):
    return read_outside_lists(saved(folder, *lines), ScoreKeys(**keys), RU, speech, "test", fold)[0]


SHAPES = {
    "a line for each": [{"id": "u1", "text": text, "score": score} for text, score in BOTH],
    "costs": [{"utt_id": "u1", "hyp": text, "cost": -score} for text, score in BOTH],
    "numbers in quotes": [{"id": "u1", "text": text, "score": str(score)} for text, score in BOTH],
    "objects": [{"id": "u1", "hypotheses": [{"text": text, "logprob": score} for text, score in BOTH]}],
    "transformers": [{"path": "a/u1.wav", "text": ["да", "два"], "sequences_scores": [-1.5, -4]}],
    "NeMo": [{"audio_filepath": "/a/u1.wav", "text": "не то", "pred_text": "да", "beams": BOTH}],
    "NeMo's lines": [
        {"audio_filepath": "u1.wav", "text": "не то", "pred_text": t, "score": s} for t, s in BOTH
    ],
    "ESPnet": [{"key": "u1", "nbest": [{"text": t, "score": s, "scores": {"ctc": -9}} for t, s in BOTH]}],
    "pyctcdecode": [{"id": "u1", "beams": [[text, [[text, [0, 5]]], -9, score] for text, score in BOTH]}],
    "its objects": [{"id": "u1", "text": t, "logit_score": -9, "lm_score": s} for t, s in BOTH],
    "ours": [{"utterance": "u1", "rank": 1, "words": t, "acoustic": 9, "total": -s} for t, s in BOTH],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_lists(tmp_path, shape):
    assert read(tmp_path, "", *SHAPES[shape]) == {"u1": BOTH}


def test_the_recipe_may_name_the_key_and_its_direction(tmp_path):
    lines = [{"id": "u1", "text": text, "score": 0, "am": score, "nll": -score} for text, score in BOTH]
    assert read(tmp_path, *lines, score="am") == read(tmp_path, *lines, cost="nll") == {"u1": BOTH}


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["u1 да"], ":1: write JSON as one object a line"),
        ([], "is empty"),
        ([{"text": "да", "score": 1}], ":1: it has no utterance id"),
        ([{"id": "u1", "score": 1}], "it has no hypothesis"),
        ([{"id": "u1", "text": "да", "p": 1}], "it has no `score`, of which more is better"),
        ([{"id": "u1", "text": "да", "score": 1, "cost": 1}], "both `score` and `cost`"),
        ([{"id": "u1", "text": "да", "avg_logprob": -1, "sum_logprob": -2}], "both `sum_logprob` and"),
        (
            [{"id": "u1", "text": "да", "score": 1}, {"id": "u1", "text": "а", "cost": 1}],
            ":2: a hypothesis has no",
        ),
        ([{"id": "u1", "text": "да", "score": float("-inf")}], "the score of 'да' is -inf"),
        ([{"id": "u1", "text": "да", "score": None}], "the score of 'да' is null"),
        ([{"id": "u1", "text": "да", "score": True}], "the score of 'да' is True"),
        ([{"id": "u1", "text": ["да", "а"], "scores": [1]}], "it has 2 texts"),
        ([{"id": "u1", "nbest": [[1, "да"]]}], "write each hypothesis of a list as"),
        ([{"id": "u1", "beams": BOTH}] * 2, ":2: the id 'u1' is on line 1 too, with a list"),
        ([{"id": "u1", "start": at, "text": "да", "score": 1} for at in (0, 9)], "with another start"),
        ([{"id": "d1", "beams": BOTH}], "holds no utterance of the set test"),
        ([{"id": "x9", "beams": BOTH}], "no reference has the id 'x9'"),
        ([{"id": "u1", "beams": [["РїСЂРёРІРµС‚ РјРёСЂ", 0], ["да", -1]]}], "lists.jsonl:1"),
    ],
)
def test_a_fault_is_named(tmp_path, lines, message):
    with pytest.raises(UserError, match=re.escape(message)):
        read(tmp_path, *lines)


def test_costs_that_are_called_scores_are_refused_until_the_recipe_says_which(tmp_path):
    speech = Transcripts({"test": {f"u{n}": ["да"] for n in range(4)}})
    lines = [{"id": name, "beams": [["да", 1.5], ["два", 4]]} for name in speech.sets["test"]]
    with pytest.raises(UserError, match="4 of 4 lists start with their worst"):
        read(tmp_path, *lines, speech=speech)
    assert read(tmp_path, *lines, speech=speech, cost="score")["u0"] == BOTH
    assert read(tmp_path, *lines, speech=speech, score="score")["u0"][1] == ("два", 4)


def test_exported_ids_are_the_runs_own_and_others_are_the_corpus_s(tmp_path):
    speech = Transcripts({"test": {"a": ["да"], "b": ["да"]}}, given={"a": ("b", ""), "b": ("c", "")})
    assert list(read(tmp_path, {"id": "b", "beams": BOTH}, speech=speech)) == ["a"]
    assert list(read(tmp_path, {"utterance": "b", "beams": BOTH}, speech=speech)) == ["b"]
    folds = [{"utterance": name, "beams": BOTH} for name in ("one/a", "two/b")]
    assert list(read(tmp_path, *folds, speech=speech, fold="two")) == ["b"]


def test_texts_with_the_same_words_merge_and_the_best_stays_first(tmp_path):
    heard = {"u1": [("два", -1.1), ("Да!", -1.0), ("2.", -1.2), ("<|ru|> да", -3)], "u2": []}
    write_lists(folder := folders.Lists(tmp_path), heard, RU)
    lists = NBest.load(folder.nbest).lists
    assert [(own.words, own.acoustic) for own in lists["u1"]] == [(("да",), 1.0), (("два",), 1.1)]
    assert read_table(folder.words) == {"u1": ["да"], "u2": []}


def test_only_scoring_reads_digits_as_the_reference_has_them(tmp_path):
    write_table(tmp_path / "data/test/text", {"u1": ["без", "второй"]})
    path = saved(tmp_path, {"id": "u1", "text": "Без 2.", "score": -1})
    given = {"language": "ru", "data": folders.Speech(tmp_path / "data"), "subset": "test"}
    tasks = [lists := ReadLists(file=Source(path), **given)]
    tasks += [ReadOutside(file=Source(path), reconcile=False, **given)]
    tasks += [Reconcile(chosen=lists, lists=lists, **given), ReadOutside(file=Source(path), **given)]
    for number, task in enumerate(tasks):
        task.make(tmp_path / str(number))
    assert [read_table(task.words)["u1"][1] for task in tasks] == ["двух", "двух", "второй", "второй"]


@pytest.mark.parametrize("seed", range(5))
def test_exported_lists_read_back_as_they_were(tmp_path, seed):
    draw, words = random.Random(seed), ["да", "нет", "кот", "code"]
    heard = {
        name: [(" ".join(draw.choices(words, k=draw.randrange(4))), draw.gauss(0, 50)) for _ in range(12)]
        for name in SPEECH.sets["test"]
    }
    write_lists(first := folders.Lists(tmp_path), heard, RU)
    exported = list(json_lines(rows_of(first)))
    (tmp_path / "again").mkdir()
    write_lists(second := folders.Lists(tmp_path / "again"), read(tmp_path, *exported), RU)
    assert list(json_lines(rows_of(second))) == exported


LISTS = {"u1": [("да",), ()], "u2": [("не", "то")]}
SCORED = [("u2", "не то", -3), ("u1", "", -2), ("u1", "да", -1)]


def costs(folder, rows, key="score", **keys):
    path = saved(folder, *({"utterance": u, "words": w, "total": 7, key: own} for u, w, own in rows))
    return GivenScores(path, ScoreKeys(**keys)).costs(LISTS, "the command")


def test_a_decomposed_letter_is_the_same_letter(tmp_path):
    path = saved(tmp_path, {"utterance": "u1", "words": "мои\u0306", "cost": 2})
    assert GivenScores(path, ScoreKeys()).costs({"u1": [("мой",)]}, "") == [2]


def test_the_text_that_a_users_model_read_may_stay_beside_the_words(tmp_path):
    path = saved(tmp_path, {"utterance": "u1", "words": "да", "text": "Да.", "score": -2})
    assert GivenScores(path, ScoreKeys()).costs({"u1": [("да",)]}, "") == [2]


def test_given_scores_go_by_their_words_and_the_key_gives_the_sign(tmp_path):
    assert costs(tmp_path, [*SCORED, ("u1", "еще", 0), ("u9", "да", 0)]) == [1, 2, 3]
    assert costs(tmp_path, SCORED, "cost") == costs(tmp_path, SCORED, "nll", cost="nll") == [-1, -2, -3]


@pytest.mark.parametrize(
    ("rows", "key", "message"),
    [
        (SCORED, "mine", "it has no `score`, of which more is better, and no `cost`"),
        (
            SCORED[1:],
            "score",
            "1 of 3 hypotheses have no score, such as 'не то' of u2. Score all that `the command`",
        ),
        ([("u2", "нету", 0), *SCORED[1:]], "score", "it was made for other lists"),
        ([("d1", "да", 0)], "score", "it was made for another set"),
        ([*SCORED, ("u1", "да", 5)], "score", ":4: 'да' of u1 has another score"),
        ([("u1", "да", float("nan"))], "cost", ":1: the cost of 'да' is nan"),
    ],
)
def test_scores_that_do_not_fit_are_refused_with_the_cause(tmp_path, rows, key, message):
    with pytest.raises(UserError, match=re.escape(message)):
        costs(tmp_path, rows, key)


def test_references_come_from_the_manifest_that_holds_the_lists(tmp_path):
    said = {"my file.wav": "Да. Он принёс нам ещё 2 стола!", "b.wav": "да [unintelligible]"}
    path = saved(tmp_path, *({"audio_filepath": name, "text": said[name], "beams": BOTH} for name in said))
    found = read_set(path, None, None, RU)
    assert found.words == {"my_file.wav": ["да", "он", "принес", "нам", "еще", "два", "стола"]}
    assert found.sentences == [found.words["my_file.wav"][1:]]
    assert list(found.unscored) == ["b.wav"]

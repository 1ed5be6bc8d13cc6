"""Combinations across acoustic models and outside systems, from the recipe to new recordings."""

import json

import pytest

from morphgrid import Experiment
from morphgrid.errors import UserError
from morphgrid.files import own_lines, read_json, read_table, write_lines, write_table
from morphgrid.scoring.align import edit_counts

WORD, SYLLABLE = "tri3.word.kn3", "tri3.syllable.kn4"


def scored(path, said):
    """Give each exported hypothesis its errors as a cost."""
    rows = [json.loads(line) for line in own_lines(path)]
    costs = [edit_counts(said[row["utterance"]], row["words"].split()).errors for row in rows]
    write_lines(path, (json.dumps(row | {"cost": cost}) for row, cost in zip(rows, costs, strict=True)))


def setting(**keys):
    return [part for key, value in keys.items() for part in ("--set", f"{key}={json.dumps(value)}")]


@pytest.fixture(scope="module")
def run(small, tmp_path_factory):
    """The outside system hears all but the first word, and loses an utterance of each set."""
    folder = tmp_path_factory.mktemp("combining")
    run, files = small.copy(folder / "exp"), {"other": {}, "mine": {}}
    for subset in ("dev", "test"):
        said = read_table(run.exp / f"data/{subset}/text")
        write_table(other := folder / f"{subset}.txt", {name: said[name][1:] for name in list(said)[1:]})
        Experiment(run.exp).export_nbest(mine := folder / f"{subset}.jsonl", SYLLABLE, subset)
        scored(mine, said)
        files["other"][subset], files["mine"][subset] = str(other), str(mine)
    run.output = run(
        *setting(
            outside={"other": files["other"]},
            combinations={
                "own": {"cells": [WORD, SYLLABLE], "rescoring": "pos-gnc"},
                "all": {"cells": [SYLLABLE, WORD, "outside.other"]},
            },
            **{"rescoring.mine": {"kind": "scores", "files": files["mine"]}, "grid.2.rescoring": "mine"},
        )
    ).stdout
    run.recording = min(run.exp.glob("data/test/wav/*"))
    run.said = read_table(run.exp / "data/test/text")[run.recording.stem]
    return run


def test_the_combination_wins_by_trusting_the_good_system_and_filling_its_gaps(run):
    errors = {cell: int(row["errors"]) for (cell, subset), row in run.rows.items() if subset == "test"}
    assert errors["combination.all"] < min(errors["outside.other"], errors[WORD], errors[SYLLABLE])
    assert "Chosen on dev: combination.all" in run.output and "outside.other less the winner" in run.output
    weights = read_json(run.exp / "rescore/combination.all/test/weights.json")
    assert max(weights, key=weights.get) == "outside.other.vote"
    assert "Vote of outside.other" in (run.exp / "report/figures/tuning.svg").read_text(encoding="utf-8")


def test_a_rescored_combination_gives_times_and_confidences(run):
    (words,) = Experiment(run.exp).timed_words(run.recording, "combination.own").values()
    assert edit_counts(" ".join(run.said), " ".join(word.text for word in words)).errors < 3 * len(run.said)
    assert len({word.seconds for word in words}) > 3
    assert [word.start for word in words] == sorted(word.start for word in words)
    assert 0 < min(word.confidence for word in words) < 0.9 < max(word.confidence for word in words) < 1.001


def test_a_winner_that_rests_on_files_is_passed_over_or_refused(run, tmp_path):
    experiment = Experiment(run.exp)
    with pytest.warns(UserWarning, match="combination.all is best on dev, but needs your files"):
        assert all(experiment.transcribe(run.recording).values())
    for cell in ("combination.all", "outside.other"):
        with pytest.raises(UserError, match="cannot recognise new recordings"):
            experiment.transcribe(run.recording, cell)
        with pytest.raises(UserError, match=f"Export one of: .*{WORD}"):
            experiment.export(tmp_path / "model", cell)
    with pytest.raises(UserError, match="cannot align"):
        experiment.align(tmp_path / "times", "ctm", "test", "outside.other")
    assert experiment.align(tmp_path / "times", "ctm", "test").startswith("Aligned")


def test_own_scores_take_two_steps(run, morphgrid, tmp_path):
    command = ("transcribe", "--exp", run.exp, "--cell", f"{SYLLABLE}.mine", run.recording)
    assert "--write-lists" in morphgrid(*command, status=2)
    assert "NAME=FILE" in morphgrid(*command, "--scores", "mine", status=2)
    assert "no scores called 'min'" in morphgrid(*command, "--scores", "min=a", status=2)
    morphgrid(*command, "--write-lists", lists := tmp_path / "lists.jsonl")
    rows = [json.loads(line) for line in own_lines(lists)]
    assert {row["recording"] for row in rows} == {run.recording.stem}
    last = {row["utterance"]: row["words"] for row in rows}
    favoured = (row | {"cost": -1000 * (row["words"] == last[row["utterance"]])} for row in rows)
    write_lines(lists, map(json.dumps, favoured))
    assert morphgrid(*command, "--scores", f"mine={lists}").split()[1:] == " ".join(last.values()).split()
    assert "not overwritten" in morphgrid(*command, "--write-lists", lists, status=2)


def test_whisper_judges_a_cell_that_then_votes_with_another_acoustic_model(small, tmp_path):
    run, judged, other = small.copy(tmp_path / "exp"), f"{SYLLABLE}.attention", "tri2.syllable.kn4"
    block = {"units": "syllable", "lms": "kn4"}
    run(
        *setting(
            grid=[block, block | {"acoustic_models": "tri3", "rescoring": "attention"}],
            combinations={"all": {"cells": [judged, other]}},
            **{"rescoring.attention": {"kind": "attention", "model": "openai/whisper-tiny"}},
            **{"acoustic.decode": ["tri2", "tri3"]},
        )
    )
    # These lists hold little that is better than their first, so the costs show more than the errors do.
    said, lists = read_table(run.exp / "data/test/text"), Experiment(run.exp).nbest(judged)
    heard = zip(lists.utterance, lists.words, strict=True)
    lists["wrong"] = [edit_counts(" ".join(said[name]), words).errors for name, words in heard]
    both = lists[["wrong", "attention.decoder"]]
    assert (both - both.groupby(lists.utterance).transform("mean")).corr().iloc[0, 1] > 0.25
    combined = run.rows["combination.all", "test"]
    assert combined["acoustic_model"] == "tri3+tri2"
    assert int(combined["errors"]) < int(run.rows[other, "test"]["errors"])
    name, words = next(iter(read_table(run.exp / "rescore/combination.all/test/words.txt").items()))
    found = Experiment(run.exp).transcribe(run.exp / f"data/test/wav/{name}.wav", "combination.all")
    assert len(set(words) & set(found[name].split())) > len(words) / 2


@pytest.mark.full
def test_a_cell_and_whisper_are_combined_and_judged_by_its_decoder(small, tmp_path):
    run, tiny = small.copy(tmp_path / "exp"), "openai/whisper-tiny"
    members = [SYLLABLE, "outside.whisper"]
    run(
        *setting(
            outside={"whisper": {"model": tiny}},
            combinations={"all": {"cells": members, "rescoring": "attention"}},
            **{"rescoring.attention": {"kind": "attention", "model": tiny}},
        )
    )
    assert int(run.rows["combination.all", "dev"]["errors"]) < min(
        int(run.rows[cell, "dev"]["errors"]) for cell in members
    )
    recording = min(run.exp.glob("data/test/wav/*"))
    said = " ".join(read_table(run.exp / "data/test/text")[recording.stem])
    for cell in ("combination.all", "outside.whisper"):
        (words,) = Experiment(run.exp).timed_words(recording, cell).values()
        assert edit_counts(said, " ".join(word.text for word in words)).errors < 0.3 * len(said)
        assert len({word.seconds for word in words}) > 3
        assert all(0 < word.confidence < 1.001 for word in words)

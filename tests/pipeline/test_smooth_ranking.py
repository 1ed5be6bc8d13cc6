"""RankLists and Vote, on lists that come from no lattice."""

import random

import pytest

from morphgrid.files import read_json, read_table, write_json, write_table
from morphgrid.pipeline import folders
from morphgrid.pipeline.rescoring.combination import Vote
from morphgrid.pipeline.rescoring.lists import RankLists
from morphgrid.rescoring.nbest import NBest
from morphgrid.rescoring.search import Hypothesis
from morphgrid.scoring.align import error_counts
from morphgrid.scoring.figures import tuning_curves

SAID = {f"u{n:02}": [f"w{n}{letter}" for letter in "abcdef"] for n in range(40)}


def errors(task):
    return sum(error_counts(SAID, read_table(task.words)).values())


def wrong(words):
    return sum(word.endswith("x") for word in words)


def system(folder, seed=0, scale=1.0):
    """Lists whose own score says a little about their errors."""
    rng, found = random.Random(seed), {}
    for name, said in SAID.items():
        heard = dict.fromkeys(tuple(word + "x" * (rng.random() < 0.3) for word in said) for _ in range(12))
        found[name] = [Hypothesis(own, (), scale * rng.gauss(wrong(own), 2), 0) for own in heard]
    lists, ranked = folders.Lists(folder), NBest(found, (6 for own in found.values() for _ in own))
    write_json(lists.weights, weights := {"lm_weight": 1, "word_penalty": 0})
    ranked.save(lists.nbest)
    write_table(lists.words, {name: entry.words for name, entry in ranked.choose(weights).items()})
    return lists


@pytest.fixture
def data(tmp_path):
    write_table(tmp_path / "data/dev/text", SAID)
    return folders.Speech(tmp_path / "data")


@pytest.fixture
def rank(data, tmp_path):
    def rank(lists, sign=1, out="ranked", **fields):
        """Add a cost that says much about the errors."""
        rng, costs = random.Random(9), folders.Costs(tmp_path / "costs")
        own = [sign * rng.gauss(wrong(entry.words), 0.5) for entry in NBest.load(lists.nbest).hypotheses]
        write_json(costs.costs, {"cost": own})
        usual = {"fixed": {}, "retune": True, "smooth": True, "starts": {"judge": 1.0}, "data": data}
        task = RankLists(lists=lists, scores={"judge": costs}, **usual | fields)
        task.make(tmp_path / out)
        return task

    return rank


@pytest.mark.parametrize("scale", [0.05, 1, 100])
def test_a_good_model_helps_whatever_the_scale_of_the_lists_own_scores(rank, tmp_path, scale):
    task = rank(lists := system(tmp_path / "lists", scale=scale))
    assert errors(task) < 0.6 * errors(lists)
    tuning, weights = read_json(task.tuning), read_json(task.weights)
    assert (tuning["errors"], tuning["at_limit"]) == (errors(task), [])
    for curve in (curves := list(tuning_curves(tuning["points"], weights, 100))):
        assert dict(curve["points"])[curve["chosen"]] == errors(task)
    assert [curve["weight"] for curve in curves] == list(weights)


def test_a_harmful_model_gets_no_weight_and_a_warning(rank, tmp_path):
    task = rank(system(tmp_path / "lists"), sign=-1)
    assert read_json(task.weights)["judge.cost"] == 0
    assert read_json(task.tuning)["at_limit"] == ["judge.cost"]


def test_fixed_weights_stay_to_the_last_digit(rank, tmp_path):
    lists = system(tmp_path / "lists")
    weights = read_json(rank(lists, retune=False).weights)
    assert (weights["lm_weight"], weights["word_penalty"]) == (1, 0) and weights["judge.cost"] > 1.2
    task = rank(lists, fixed={"judge": 0.123456})
    assert read_json(task.weights)["judge.cost"] == 0.123456
    assert read_json(task.tuning)["at_limit"] == []


def test_a_vote_beats_its_members_and_another_set_takes_its_weights(rank, data, tmp_path):
    systems = [system(tmp_path / str(seed), seed, 10.0**seed) for seed in range(3)]
    systems[2].nbest.unlink()  # It has only its best words, and has lost an utterance.
    write_table(systems[2].words, dict(list(read_table(systems[2].words).items())[1:]))
    fields = {"systems": systems, "names": ["a", "b", "c"], "size": 20}
    (dev := Vote(**fields, data=data)).make(tmp_path / "dev")
    (test := Vote(**fields, dev=dev)).make(tmp_path / "test")
    assert errors(dev) < 0.6 * min(map(errors, systems))
    assert test.words.read_bytes() == dev.words.read_bytes()
    assert test.nbest.read_bytes() == dev.nbest.read_bytes()

    assert errors(rank(dev)) < errors(dev)
    kept = read_json(rank(dev, retune=False).weights)
    assert kept.items() > read_json(dev.weights).items()

import math

import pytest

from morphgrid.rescoring.nbest import NBest
from morphgrid.rescoring.search import nbest


@pytest.fixture
def lists(sample):
    return NBest.of(nbest(sample.lattices, sample.spellings, 20, 8, 1.5), sample.spellings)


def test_the_weights_of_the_search_choose_its_first_hypothesis(lists):
    assert not lists.ranks({"lm_weight": 8, "word_penalty": 1.5}).any()
    assert lists.ranks({"lm_weight": 8}).any()


def test_the_choice_has_the_least_weighted_cost(lists):
    lists.add("length", [len(entry.tokens) for entry in lists.hypotheses])
    weights = {"lm_weight": 16, "length": -2}
    expected = {
        name: min(entries, key=lambda entry: entry.acoustic / 16 + entry.graph - 2 * len(entry.tokens))
        for name, entries in lists.lists.items()
    }
    assert lists.choose(weights) == expected


def test_saved_lists_load_unchanged(lists, tmp_path):
    lists.add("rank", range(len(lists.hypotheses)))
    lists.save(tmp_path / "lists")
    loaded = NBest.load(tmp_path / "lists")
    weights = {"lm_weight": 4, "word_penalty": -3, "rank": -0.5}
    assert loaded.lists == lists.lists
    assert loaded.choose(weights) == lists.choose(weights)


def test_a_set_without_hypotheses_has_nothing_to_choose(tmp_path):
    NBest.of({}, [""]).save(tmp_path / "lists")
    assert NBest.load(tmp_path / "lists").choose({"lm_weight": 10}) == {}


def test_a_feature_needs_one_finite_cost_per_hypothesis(lists):
    with pytest.raises(ValueError, match="hypotheses"):
        lists.add("short", [1.0])
    with pytest.raises(ValueError, match="finite"):
        lists.add("banned", [math.inf] * len(lists.hypotheses))
    with pytest.raises(KeyError):
        lists.choose({"lm_weight": 10, "never added": 1})

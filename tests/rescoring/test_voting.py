import random
from itertools import product

import numpy as np
import pytest

from morphgrid.rescoring.network import Network, best_paths
from morphgrid.rescoring.voting import Election


def lists(*lines, step=1.0):
    return [(tuple(line.split()), step * rank) for rank, line in enumerate(lines)]


def elected(*systems):
    """Return the words of equal systems, each of which has one utterance's lists or None."""
    election = Election({str(n): {"u": own} if own else {} for n, own in enumerate(systems)})
    ones = {str(n): 1.0 for n in range(len(systems))}
    return " ".join(election.words(election.costs(ones), ones)["u"])


def test_the_vote_finds_a_sentence_that_no_system_proposed():
    heard = ["мама мыла рамку", "папа мыла раму", "мама ныла раму вот"]
    assert elected(*map(lists, heard)) == "мама мыла раму"


def test_spellings_that_score_alike_vote_together_and_the_first_is_written():
    heard = ["кто там ей", "кто-то ещё", "кто то еще"]
    assert elected(*map(lists, heard)) == "кто-то ещё"


def test_a_system_that_lost_the_utterance_abstains_but_silence_is_a_vote():
    assert elected(None, None, lists("да")) == "да"
    assert elected(lists(""), lists(""), lists("да")) == ""
    assert elected(lists(""), None) == ""


def test_a_sure_system_outvotes_one_that_wavers():
    assert elected(lists("кот", "код", step=0.1), lists("код", "кот", step=5)) == "код"


def test_a_system_that_goes_astray_cannot_tip_the_vote():
    said = "он долго шел по темной улице и наконец увидел свой"
    sure, wavering = lists(f"{said} дом"), lists(said, f"{said} дом", step=0.3)
    assert elected(sure, wavering, lists(said)) == said
    assert elected(sure, wavering, lists("а")) == f"{said} дом"


def test_a_word_competes_with_the_one_that_it_is_like():
    network = Network([[("он", "в", "городе", "жил")], [("он", "огороде", "жил")]])
    assert network.slots == [["он"], ["в", ""], ["городе", "огороде"], ["жил"]]


@pytest.mark.parametrize("seed", range(5))
def test_every_hypothesis_is_a_path_and_is_its_own_truth(seed):
    rng = random.Random(seed)
    words = ["а", "он", "она", "оно", "дом"]
    systems = [[tuple(rng.choices(words, k=rng.randrange(7))) for _ in range(6)] for _ in range(3)]
    network = Network(systems)
    for system, paths in zip(systems, network.paths, strict=True):
        assert list(map(network.words, paths)) == system
        for said in system:
            truth = network.truth(said)
            assert tuple(filter(None, truth)) == said
            assert all(word in slot for word, slot in zip(truth, network.slots, strict=True))


def test_the_best_paths_are_the_cheapest_of_all():
    costs = np.random.default_rng(0).random((5, 3))
    costs[1, 1:] = costs[3, 2] = np.inf
    totals = {path: costs[range(5), path].sum() for path in product(range(3), repeat=5)}
    ordered = sorted((path for path in totals if totals[path] < np.inf), key=totals.get)
    for size in (7, 500):
        assert list(map(tuple, best_paths(costs, size).tolist())) == ordered[:size]


def simulated(rates, scale=1.0):
    """Return references, and systems that err at these rates. Each one's second hypothesis is a fresh try."""
    rng = random.Random(1)
    said = {f"u{n}": [f"w{rng.randrange(1000)}" for _ in range(10)] for n in range(40)}

    def heard(words, rate):
        return " ".join(word + "x" * (rng.random() < rate) for word in words)

    return said, {
        name: {u: lists(heard(words, rate), heard(words, 0.5), step=step) for u, words in said.items()}
        for (name, rate), step in zip(rates.items(), [scale, 1, 1], strict=True)
    }


def tuned(said, systems):
    election = Election(systems)
    right = election.right_words(said)
    costs = election.costs(election.calibrate(right))
    return election, costs, election.tune(costs, right)


def test_one_good_system_outweighs_two_bad_ones_on_any_scale_of_scores():
    rates = {"good": 0.03, "bad": 0.45, "worse": 0.45}
    said, systems = simulated(rates)
    election, costs, weights = tuned(said, systems)
    assert weights["good"] > weights["bad"] + weights["worse"]
    words = election.words(costs, weights)
    assert sum(a != b for name in said for a, b in zip(said[name], words[name], strict=True)) < 0.05 * 400
    assert tuned(*simulated(rates, scale=1000))[2] == pytest.approx(weights, rel=0.02)


def test_the_lists_start_with_the_vote_and_hold_each_systems_best():
    said, systems = simulated({"a": 0.2, "b": 0.3, "c": 0.4})
    election, costs, weights = tuned(said, systems)
    found = election.lists(costs, weights, 3)
    assert {name: own.words for name, own in found.choose(weights).items()} == election.words(costs, weights)
    for name, entries in found.lists.items():
        assert {own[name][0][0] for own in systems.values()} <= {entry.words for entry in entries}


def test_a_good_system_outweighs_two_that_make_the_same_errors():
    said, systems = simulated({"good": 0.02, "bad": 0.3, "same": 0.3})
    systems["good"] = {name: own[:1] for name, own in systems["good"].items()}
    _, _, weights = tuned(said, systems | {"same": systems["bad"]})
    assert 20 > weights["good"] > weights["bad"] + weights["same"]

import random

import numpy as np
import pytest

from morphgrid.ngram.corpus import Corpus
from morphgrid.rescoring.classes import ClassModel, interpolation_weight, train_class_model


def trained(folder, tagged):
    words, classes = (Corpus.from_sentences([pair[i] for pair in line] for line in tagged) for i in (0, 1))
    train_class_model(folder, words, classes, 3, "witten-bell")
    return ClassModel(folder)


@pytest.mark.parametrize("seed", range(5))
def test_every_history_sums_to_one(tmp_path, seed):
    rng = random.Random(seed)
    tagged = [
        [(rng.choice("abcdef"), rng.choice("VWXYZ")) for _ in range(rng.randint(1, 6))] for _ in range(80)
    ]
    model = trained(tmp_path, tagged)
    for history in ([], rng.choices("abcdef", k=4), ["a", "unknown"]):
        following = [model.score([["b"], [*history, word]])[-2] for word in "abcdef"]
        assert (10 ** np.array([*following, model.score([history])[-1]])).sum() == pytest.approx(1, abs=1e-5)


def test_an_unseen_pair_that_agrees_beats_one_that_does_not(tmp_path):
    lines = ["белого/Ag кота/Ng", "серого/Ag пса/Ng", "белый/An кот/Nn", "серый/An пес/Nn"] * 5
    model = trained(tmp_path, [[pair.split("/") for pair in line.split()] for line in lines])
    assert model.score([["белого", "пса"]]).sum() > model.score([["белого", "пес"]]).sum() + 1
    assert np.isnan(model.score([["белого", "слона"]])).tolist() == [False, True, False]


def test_the_interpolation_weight_is_the_likeliest():
    better, worse = np.array([0.0, 0, 0, -9, np.nan]), np.array([-9.0, -9, -9, 0, 0])
    assert interpolation_weight(better, worse) == pytest.approx(0.75)

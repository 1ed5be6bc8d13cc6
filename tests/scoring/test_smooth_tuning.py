import numpy as np
import pytest

from morphgrid.scoring.smooth_tuning import Choices, Term
from morphgrid.scoring.tuning import Range, surveyed


def problem(rows=400, seed=0):
    """Lists of unequal lengths, whose right choice is drawn by the costs a + 2 b. The cost c is noise."""
    rng = np.random.default_rng(seed)
    filled = np.arange(8) < rng.integers(1, 9, rows)[:, None]
    a, b, c = rng.normal(size=(3, *filled.shape))
    right = np.where(filled, a + 2 * b - rng.gumbel(size=a.shape), np.inf).argmin(axis=1)
    return Choices(3.0 * (np.arange(8) != right[:, None]), filled), a, b, c


def test_the_true_weights_are_found_and_noise_gets_none():
    choices, a, b, c = problem()
    weights, _ = choices.tune({"a": Term(a, 1, 1, 1), "b": Term(b, 0.3, 0, 20), "c": Term(c, 1, -20, 20)})
    assert weights == pytest.approx({"a": 1, "b": 2, "c": 0}, abs=0.35)


def test_limits_and_fixed_weights_hold():
    choices, a, b, c = problem()
    terms = {"a": Term(a, 1, 1, 1), "b": Term(-b, 1, 0, 20), "c": Term(c, 0.7, 0.7, 0.7)}
    assert choices.tune(terms)[0] == pytest.approx({"a": 1, "b": 0, "c": 0.7})


@pytest.mark.parametrize("scale", [1e-3, 1e3])
def test_the_scale_and_offset_of_a_cost_do_not_matter(scale):
    choices, a, b, _ = problem()
    plain, scaled = (
        choices.tune({"a": Term(a, 1, 1, 1), "b": Term(own, 0, 0, 1e9)})[0] for own in (b, scale * b + 5000)
    )
    assert scaled["b"] * scale == pytest.approx(plain["b"], rel=0.01)
    assert choices.sharpness(scale * a) * scale == pytest.approx(choices.sharpness(a))


def test_without_errors_to_learn_from_the_weights_stay_at_their_starts():
    _, a, b, _ = problem()
    choices = Choices(np.zeros(a.shape), np.ones(a.shape, dtype=bool))
    terms = {"a": Term(a, 1, 1, 1), "b": Term(b, 0.4, 0, 20), "flat": Term(0 * a + 3, 0.2, 0, 20)}
    assert choices.tune(terms)[0] == pytest.approx({"a": 1, "b": 0.4, "flat": 0.2})


def test_without_a_fixed_weight_a_limit_binds_only_the_proportions():
    choices, a, b, _ = problem()
    weights, sharpness = choices.tune({"a": Term(a, 1, 0, 1.5), "b": Term(b, 0, 0, 1.5)})
    assert weights == pytest.approx({"a": 5**-0.5, "b": 2 * 5**-0.5}, abs=0.08)
    assert sharpness > 2


def test_a_few_rows_move_a_weight_less_than_many():
    def moved(rows, seed):
        choices, a, b, _ = problem(rows, seed)
        return choices.tune({"a": Term(a, 1, 1, 1), "b": Term(b, 0, 0, 20)})[0]["b"]

    assert np.median([moved(3, seed) for seed in range(9)]) < 0.7 * moved(400, 0)


def test_a_survey_has_a_line_for_each_free_weight_and_names_those_on_a_limit():
    ranges = {"free": Range([1, 2], 0, 9), "stuck": Range([0, 1], 0, 9), "fixed": Range([0], 0, 9)}
    weights = {"free": 8.0, "stuck": 0.0, "fixed": 0.0}
    found = surveyed(lambda points: [sum(point.values()) for point in points], ranges, weights)
    assert (found.weights, found.errors, found.at_limit) == (weights, 8, ("stuck",))
    values = {name: {point[name] for point, _ in found.points} for name in ranges}
    assert (min(values["free"]), max(values["free"]), values["stuck"], values["fixed"]) == (1, 9, {0, 1}, {0})

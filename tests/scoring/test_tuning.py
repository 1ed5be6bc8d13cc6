import pytest

from morphgrid.errors import UserError
from morphgrid.scoring.tuning import Range, tune

RANGES = {"weight": Range(range(10, 21, 2), 1, 60), "penalty": Range([-1, 0, 1], -8, 8)}


def tuned(errors, ranges=RANGES):
    asked = []

    def errors_of(points):
        asked.extend(tuple(point.values()) for point in points)
        return [errors(**point) for point in points]

    result = tune(errors_of, ranges)
    assert len(asked) == len(set(asked)) == len(result.points)
    assert result.errors == errors(**result.weights) == min(count for _, count in result.points)
    return result


def test_ranges_grow_until_the_optimum_is_inside():
    result = tuned(lambda weight, penalty: (weight - 34) ** 2 + (penalty + 4) ** 2)
    assert (result.weights, result.at_limit) == ({"weight": 34, "penalty": -4}, ())


def test_a_limit_stops_the_growth_and_is_reported():
    result = tuned(lambda weight, penalty: weight + abs(penalty))
    assert (result.weights, result.at_limit) == ({"weight": 1, "penalty": 0}, ("weight",))


def test_the_middle_of_a_plateau_beats_its_edges_and_a_lone_dip():
    ranges = {"x": Range(range(12), 0, 11)}
    assert tuned(lambda x: 5 if x == 1 or 4 <= x <= 10 else 9, ranges).weights["x"] in (6, 7)


def test_a_flat_surface_gives_the_middle_and_no_growth():
    result = tuned(lambda weight, penalty: 7)
    assert (result.weights, len(result.points)) == ({"weight": 14, "penalty": 0}, 18)


def test_a_single_value_is_fixed():
    result = tuned(lambda x: x, {"x": Range([3], 0, 9)})
    assert (result.weights, result.at_limit) == ({"x": 3}, ())


def test_five_coupled_weights_need_a_small_part_of_their_grid():
    def errors(a, b, c, d, e):
        return (a - 9) ** 2 + (b - a + 7) ** 2 + (c - 1) ** 2 + (d + c) ** 2 + (e - 5) ** 2

    result = tuned(errors, dict.fromkeys("abcde", Range(range(7), -20, 20)))
    assert result.errors == 0
    assert len(result.points) < 7**5 / 10


def test_values_beyond_the_limits_are_refused():
    with pytest.raises(UserError, match="from 1 to 9"):
        tuned(lambda x: x, {"x": Range([0, 5], 1, 9)})

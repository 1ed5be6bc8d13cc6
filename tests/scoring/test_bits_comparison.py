import numpy as np
import pytest

from morphgrid.scoring.bits_comparison import BitsComparison


def drawn(rng, count):
    """Sentences with their bits, which have a true mean of 2 to a character."""
    sizes = rng.integers(8, 120, count)
    sentences = {f"s{n:04}": [f"{n:04}".ljust(size - 1, "a")] for n, size in enumerate(sizes)}
    return sentences, sizes, rng.gamma(sizes / 4, 8)


def test_intervals_hold_and_equal_models_are_seldom_called_different():
    rng, covered, different = np.random.default_rng(0), 0, 0
    for _ in range(trials := 200):
        sentences, sizes, bits = drawn(rng, 30)
        systems = {name: [bits + rng.normal(0, sizes**0.5 / 3)] for name in "ab"}
        comparison = BitsComparison(sentences, systems, 0)
        low, high = comparison.interval("a")
        covered += low < 2 < high
        different += comparison.verdicts("a")["b"].outcome != "tied"
    assert 0.92 <= covered / trials < 1
    assert different / trials <= 0.07


def test_a_small_steady_gain_is_found_and_told_in_bits_per_character():
    sentences, sizes, bits = drawn(rng := np.random.default_rng(1), 300)
    worse = bits + 0.01 * sizes + rng.normal(0, 1, 300)
    verdict = BitsComparison(sentences, {"a": [bits], "b": [worse]}, 0).verdicts("a")["b"]
    assert verdict.outcome == "worse"
    assert verdict.difference == pytest.approx((worse - bits).sum() / sizes.sum(), abs=1e-5)
    assert verdict.low < 0.01 < verdict.high
    assert verdict.high - verdict.low == pytest.approx(2 * 1.96 * 300**0.5 / sizes.sum(), rel=0.2)


def test_a_gain_that_is_smaller_than_the_luck_of_training_is_a_tie():
    sentences, sizes, bits = drawn(np.random.default_rng(2), 300)
    trainings = [bits + shift * sizes for shift in (-0.03, 0.01, 0.05)]
    assert BitsComparison(sentences, {"a": [bits], "b": trainings}, 0).verdicts("a")["b"].outcome == "tied"

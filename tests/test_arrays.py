import numpy as np
import pytest

from morphgrid.arrays import sort_keys


@pytest.mark.parametrize("bits", [3, 54, 55, 56, 63])
def test_keys_of_any_size_are_sorted_with_their_origins(bits):
    keys = np.random.default_rng(bits).integers(-(1 << bits), 1 << bits, 200)
    ordered, origins = sort_keys(keys)
    assert ordered.tolist() == keys[origins].tolist() == sorted(keys.tolist())
    assert sorted(origins) == list(range(200))

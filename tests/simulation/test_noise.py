import pytest

from morphgrid.errors import UserError
from morphgrid.simulation.noise import noisy_letters


def damaged(rate, seed, kind="next"):
    return {
        i for i, letter in enumerate(noisy_letters(["a" * 5000], rate, "abcd", seed, kind)) if letter != "a"
    }


def test_a_damaged_letter_becomes_the_next_and_the_last_the_first():
    assert noisy_letters(["ab", "ca"], 0, "abc", 1) == "abca"
    assert noisy_letters(["ab", "ca"], 1, "abc", 1) == "bcab"


def test_random_noise_gives_every_other_letter():
    assert set(noisy_letters(["a" * 100], 1, "abcd", 1, "random")) == set("bcd")


def test_the_seed_fixes_the_places_and_the_rate_their_number():
    assert damaged(0.05, 1) < damaged(0.1, 1) == damaged(0.1, 1, "random") != damaged(0.1, 2)
    assert len(damaged(0.1, 1)) == pytest.approx(500, abs=70)


@pytest.mark.parametrize(("word", "rate", "message"), [("ab", 5, "from 0 to 1"), ("a1", 0.1, "alphabet")])
def test_mistakes_are_named(word, rate, message):
    with pytest.raises(UserError, match=message):
        noisy_letters([word], rate, "abc", 1)

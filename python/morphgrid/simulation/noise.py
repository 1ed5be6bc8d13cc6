"""Sentences as a faulty acoustic model would hear them: letters without spaces, some of them wrong."""

import random
from collections.abc import Sequence
from typing import Literal

from morphgrid.errors import UserError

Noise = Literal["next", "random"]
"""What a damaged letter becomes: the next of the alphabet, as in the paper, or any other."""


def noisy_letters(words: Sequence[str], rate: float, alphabet: str, seed: int, kind: Noise = "next") -> str:
    """Join the words, and damage each letter with probability `rate`. The alphabet wraps round.

    Which letters are damaged depends only on the seed and the words. A higher rate damages the same letters
    as a lower one, and some more.
    """
    letters = "".join(words)
    if not 0 <= rate <= 1:
        raise UserError(f"The noise rate is {rate}. Give the share of damaged letters, from 0 to 1.")
    if foreign := sorted(set(letters) - set(alphabet)):
        raise UserError(
            f"{' '.join(words)!r} has {foreign[0]!r}, which is not in the alphabet. Normalise it."
        )
    draw = random.Random(f"{seed} {letters}").random
    noisy = []
    for letter in letters:
        damaged, other = draw() < rate, int(draw() * (len(alphabet) - 1))
        step = 1 + other if kind == "random" else 1
        noisy.append(alphabet[(alphabet.index(letter) + step) % len(alphabet)] if damaged else letter)
    return "".join(noisy)

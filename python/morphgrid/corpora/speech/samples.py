"""Nested samples of a training set, by hours."""

from collections.abc import Mapping

from morphgrid.corpora.speech.seeded_split import lot
from morphgrid.errors import UserError


def sample(seconds: Mapping[str, float], hours: float, seed: int) -> list[str]:
    """Return utterances that last about `hours` in all. With one seed, smaller samples lie within larger."""
    total = sum(seconds.values()) / 3600
    if hours > 1.01 * total:  # The set's own length, rounded up, means all of it.
        raise UserError(
            f"The training set has {total:.3g} hours, so it has no sample of {hours:g}. Write `all` for the "
            "whole set."
        )
    chosen, left = list[str](), 3600 * hours
    for name in sorted(seconds, key=lambda name: lot(seed, f"sample {name}")):
        if chosen and seconds[name] > 2 * left:
            break
        chosen.append(name)
        left -= seconds[name]
    return chosen

"""Words of a transcript that the language's rules could not read with certainty."""

from collections.abc import Iterable
from itertools import groupby


class Unsure(str):
    """A foreign word, an abbreviation as written, or the likeliest reading of a doubtful number.

    It is trained on and scored like any word, but no language model learns it.
    """

    __slots__ = ()


def sure_stretches(words: Iterable[str]) -> list[list[str]]:
    """Return the runs of words between the unsure ones."""
    return [list(run) for unsure, run in groupby(words, lambda word: isinstance(word, Unsure)) if not unsure]

"""Sharing the scores of words among the hypotheses of a list, beyond their common beginnings.

Hypotheses differ in a few places, and a prefix tree repeats all that follows the first of them. As in lattice
rescoring with a neural LM, a word takes the score that it got in an earlier hypothesis, if it stands at about
the same place there and follows the same few words. In a run such as "five five five" those words recur, so
the number of repeats must agree too. Otherwise dropping a repeat would cost nothing, and always pay.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

END = ""
"""The word that follows the last."""
_NEAR = 8
"""Two positions count as the same if they are no more than this many letters apart."""


class Step(NamedTuple):
    word: str
    previous: int
    """The step after which it is scored, which comes earlier. It is -1 at the start."""
    letters_before: int


def shared_steps(hypotheses: Iterable[Sequence[str]], history: int) -> tuple[list[Step], list[list[int]]]:
    """Return the steps that must be scored, and for each hypothesis those whose scores add up to its own.

    The first hypothesis is scored exactly, and so is any that has fewer than `history` words.
    """
    steps, paths = list[Step](), list[list[int]]()
    known = defaultdict[tuple[tuple[str, ...], int, str], list[int]](list)
    for hypothesis in hypotheses:
        words, path, letters = (*hypothesis, END), list[int](), 0
        latest = dict[tuple[str, ...], tuple[int, int]]()
        for at, word in enumerate(words):
            place, repeats = latest.get(before := words[max(0, at - history) : at], (letters, 0))
            repeats = repeats + 1 if letters - place <= _NEAR else 1
            latest[before], alike = (letters, repeats), known[before, repeats, word]
            distances = ((abs(steps[n].letters_before - letters), n) for n in alike if n not in path)
            distance, step = min(distances, default=(_NEAR + 1, 0))
            if distance > _NEAR:
                alike.append(step := len(steps))
                steps.append(Step(word, path[-1] if path else -1, letters))
            path.append(step)
            letters += len(word)
        paths.append(path)
    return steps, paths

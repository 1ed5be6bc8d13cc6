"""The probability that a model over units gives to each word of a text."""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain, pairwise
from typing import TypeVar

import numpy as np

from morphgrid.arrays import Floats, Ints, offsets
from morphgrid.ngram.model import Model

Key = TypeVar("Key")


def word_log_probabilities(
    model: Model,
    sentences: Sequence[Sequence[Sequence[str]]],
    opening: Sequence[str],
    openers: Collection[str],
    among: Collection[str] | None = None,
) -> list[list[float]]:
    """Return log10 P of each word, given as its tokens, and then of the sentence's end. An OOV word has NaN.

    The `opening` tokens begin every sentence, so their cost is charged to no word. `openers` are the tokens
    that start a word when nothing marks the end of one (a +b). With such marks, only the next token shows
    that a word has ended. The probability of ending is therefore moved back to the word, which matters once
    OOV words are skipped.

    With `among`, each history's probabilities are scaled so that those tokens and the end sum to 1.
    """

    def log_mass(states: Ints, tokens: Collection[str]) -> Floats:
        marked = np.fromiter(map(tokens.__contains__, model.vocabulary), np.bool_)
        marked[model.end] = True
        return np.log10(model.mass(states, marked))

    # Each sentence is a run of parts: its opening, its words, and its end.
    parts = [part for words in sentences for part in (opening, *words, [""])]
    starts = offsets(np.fromiter(map(len, parts), np.int64))
    edges = offsets(np.array([len(words) + 2 for words in sentences]))
    tokens = model.ids(chain.from_iterable(parts))
    tokens[starts[edges[1:] - 1]] = model.end
    # Each pass adds one token to every position's history, so long sentences need no more passes.
    following = np.zeros(len(tokens), np.int64)
    for _ in range(model.order):
        states = np.roll(following, 1)
        states[starts[edges[:-1]]] = model.start
        scores, following = model.advance(states, tokens)
    scale = np.zeros(len(states)) if among is None else log_mass(states, among)
    totals = np.add.reduceat(scores - scale, starts[:-1])
    if openers:
        words = np.setdiff1d(np.arange(len(parts)), [*edges[:-1], *(edges[1:] - 1)])
        after = starts[words + 1]
        ended = log_mass(states[after], openers) - scale[after]
        totals[words] += ended
        totals[words + 1] -= ended
    return [totals[first + 1 : last].tolist() for first, last in pairwise(edges)]


def perplexity(log_probabilities: Sequence[float]) -> float | None:
    """Return the perplexity of the log10 probabilities that are not NaN, or None if there is none."""
    known = [value for value in log_probabilities if not np.isnan(value)]
    return float(10 ** -np.mean(known)) if known else None


def common_perplexities(cells: Mapping[Key, Sequence[float | None] | None]) -> dict[Key, float | None]:
    """Return per-word perplexities over the words that every cell with word probabilities can score."""
    table = {cell: np.array(values, dtype=float) for cell, values in cells.items() if values}
    common = ~np.isnan(sum(table.values()))
    return {cell: perplexity(values[common].tolist()) for cell, values in table.items()}

"""The probability that a model over units gives to each word of a text."""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from typing import TypeVar

import numpy as np

from morphgrid.ngram.model import Model

Key = TypeVar("Key")


def word_log_probabilities(
    model: Model,
    sentences: Sequence[Sequence[Sequence[str]]],
    opening: Sequence[str],
    openers: Collection[str],
) -> list[list[float]]:
    """Return log10 P of each word, given as its tokens, and then of the sentence's end. An OOV word has NaN.

    `opening` tokens begin every sentence, and so cost no word anything. `openers` are the tokens that start
    a word when nothing marks the end of one (a +b). There the news that a word has ended comes with the next
    token, and its probability is moved back to the word, which matters once OOV words are skipped.
    """
    opens = np.fromiter(map(openers.__contains__, model.vocabulary), np.bool_)
    opens[model.end] = True
    rows = [[*model.ids([*opening, *chain.from_iterable(words)]), model.end] for words in sentences]
    lengths = np.array(list(map(len, rows)))
    scores = np.zeros((len(rows), lengths.max()))
    states = np.full((len(rows), lengths.max() + 1), model.start, dtype=np.int64)
    for column in range(lengths.max()):
        live = np.flatnonzero(lengths > column)
        tokens = np.array([rows[row][column] for row in live])
        scores[live, column], states[live, column + 1] = model.advance(states[live, column], tokens)

    results = []
    for row, words in enumerate(sentences):
        edges = np.cumsum([len(opening), *map(len, words), 1])
        totals = np.add.reduceat(scores[row, : lengths[row]], edges[:-1])
        if openers:
            ended = np.log10(model.mass(states[row, edges[1:-1]], opens))
            totals[:-1] += ended
            totals[1:] -= ended
        results.append(totals.tolist())
    return results


def perplexity(log_probabilities: Sequence[float]) -> float | None:
    """Return the perplexity of the log10 probabilities that are not NaN, or None if there is none."""
    known = [value for value in log_probabilities if not np.isnan(value)]
    return float(10 ** -np.mean(known)) if known else None


def common_perplexities(cells: Mapping[Key, Sequence[float | None] | None]) -> dict[Key, float | None]:
    """Return per-word perplexities over the words that every cell with word probabilities can score."""
    table = {cell: np.array(values, dtype=float) for cell, values in cells.items() if values}
    common = ~np.isnan(sum(table.values()))
    return {cell: perplexity(values[common].tolist()) for cell, values in table.items()}

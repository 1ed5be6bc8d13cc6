"""Scoring long sentences in pieces, because the cost of attention grows with the square of the length."""

from collections.abc import Callable, Sequence

LONGEST = 1024


def scored_in_pieces(
    sentences: Sequence[Sequence[int]],
    start: int,
    score: Callable[[list[list[int]]], list[float]],
    longest: int = LONGEST,
) -> list[float]:
    """Return the total score of each sentence's pieces, each of which has `start` before its tokens."""
    pieces = [
        (number, [start, *tokens[first : first + longest]])
        for number, tokens in enumerate(sentences)
        for first in range(0, len(tokens), longest)
    ]
    totals = [0.0] * len(sentences)
    for (number, _), piece_score in zip(pieces, score([piece for _, piece in pieces]), strict=True):
        totals[number] += piece_score
    return totals

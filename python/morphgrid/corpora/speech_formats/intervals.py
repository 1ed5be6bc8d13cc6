"""Timed stretches of text: measuring their overlap, and joining words into utterances."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

PAUSE_SECONDS = 0.3
LONGEST_JOINED_SECONDS = 20


class Interval(NamedTuple):
    start: float
    end: float
    text: str


def utterances(intervals: Sequence[Interval]) -> list[Interval]:
    """Return the intervals in order. If they are single words, join them into utterances at pauses."""
    ordered = sorted(intervals, key=lambda interval: interval.start)
    if not are_words(ordered):
        return ordered
    runs = [[ordered[0]]]
    for before, word in pairwise(ordered):
        if round(word.start - before.end, 6) >= PAUSE_SECONDS:
            runs.append([])
        runs[-1].append(word)
    parts = (part for run in runs for part in _short_runs(run))
    return [Interval(p[0].start, max(w.end for w in p), " ".join(w.text for w in p)) for p in parts]


def _short_runs(run: Sequence[Interval]) -> Iterator[Sequence[Interval]]:
    """Cut a run of words into parts of at most `LONGEST_JOINED_SECONDS`.

    Each cut is at the longest gap in the second half of the words that would fit.
    """
    first = 0
    while run[-1].end - run[first].start > LONGEST_JOINED_SECONDS and first + 1 < len(run):
        last = first + 1
        while last + 1 < len(run) and run[last].end - run[first].start <= LONGEST_JOINED_SECONDS:
            last += 1
        cut = max(range((first + last + 1) // 2, last + 1), key=lambda n: run[n].start - run[n - 1].end)
        yield run[first:cut]
        first = cut
    yield run[first:]


def are_words(intervals: Sequence[Interval]) -> bool:
    """Return whether nearly all the intervals hold a single word."""
    return bool(intervals) and sum(" " in interval.text for interval in intervals) <= 0.1 * len(intervals)


def covered(intervals: Iterable[Interval]) -> float:
    """Return the seconds that at least one of the intervals covers."""
    total = reached = 0.0
    for start, end, _ in sorted(intervals):
        total += max(0, end - max(start, reached))
        reached = max(reached, end)
    return total


def shared_time(some: Sequence[Interval], others: Sequence[Interval]) -> float:
    """Return the seconds that both lists of intervals cover."""
    return covered(some) + covered(others) - covered([*some, *others])


def overlap(intervals: Iterable[Interval]) -> float:
    """Return the share of the intervals' time that overlaps another, if at most two overlap at once."""
    listed = list(intervals)
    total = sum(interval.end - interval.start for interval in listed)
    return 2 * (1 - covered(listed) / total) if total > 0 else 0

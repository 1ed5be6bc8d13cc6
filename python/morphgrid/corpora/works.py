"""Finding, in a stream of words, the works from which the prompts were read.

Files and lines play no part. Quotations that lie together show where a work is, and its key words show how
far it reaches.
"""

from collections.abc import Iterator
from math import lgamma, log

import numpy as np

from morphgrid.arrays import Bools, Ints, run_starts, stable_sort
from morphgrid.corpora.key_words import LONGEST_WORK, Span, Stream, size, surroundings, union
from morphgrid.corpora.quotations import Quotations

_LONGEST_GAP = 100_000
"""Quotations that are farther apart belong to different clusters."""
_ONE_VOCABULARY = 200_000
"""A cluster of more words may span several works, so key words are learnt separately for its parts."""
_COLLECTION = 2_000_000
"""A cluster of more words was drawn from a whole collection, and does not point to one work."""
_FEWEST = 3


def find_works(text: Stream, fresh: Bools, quotations: Quotations, prompts: int) -> list[Span]:
    """Find the spans of the works that hold these quotations, which come in order and do not overlap.

    `prompts` is the number of prompts, and `fresh` is the mask from `first_copies`.
    """
    search = _Search(text, fresh, quotations, min(10, max(_FEWEST, prompts / 100)))
    everything = np.arange(len(quotations.starts))
    spans = search.works(search.split(everything, _LONGEST_GAP))
    if size(spans) > max(LONGEST_WORK, 0.8 * len(text.words)):
        return search.works(list(search.crowds(everything, len(text.words))))
    return spans


class _Search:
    """Finds works from clusters. A cluster is an array of the indices of consecutive quotations."""

    def __init__(self, text: Stream, fresh: Bools, quotations: Quotations, needed: float) -> None:
        self._text, self._fresh, self._needed = text, fresh, needed
        self._starts, self._ends, self._prompts = quotations.starts, quotations.ends, quotations.prompts

    def split(self, cluster: Ints, gap: float) -> list[Ints]:
        return np.split(cluster, np.flatnonzero(np.diff(self._starts[cluster]) > gap) + 1)

    def crowds(self, cluster: Ints, words: int) -> Iterator[Ints]:
        """Yield the runs of quotations that lie closer together than by chance among `words` words."""
        for run in self.split(cluster, words / len(cluster) / 2):
            # The Poisson probability that this many quotations follow another one this closely.
            expected, others = len(cluster) * self._width(run) / words, len(run) - 1
            unlikely = others * log(expected) - expected - lgamma(len(run)) < log(1e-3 / len(cluster))
            if unlikely and others > expected and len(self._quoted(run)) >= self._needed:
                yield run

    def works(self, clusters: list[Ints]) -> list[Span]:
        spans, explained, most = list[Span](), set[int](), 0
        for cluster in sorted(clusters, key=lambda cluster: -len(self._quoted(cluster))):
            quoted = self._quoted(cluster)
            # An essay that quotes a few lines of the source is not a source, but a second copy of it is.
            is_copy = len(quoted) >= max(self._needed, min(most, 20) / 2)
            if is_copy or len(quoted - explained) >= self._needed:
                explained |= quoted
                most = max(most, len(quoted))
                spans += self._around(cluster)
        return union(spans)

    def _around(self, cluster: Ints) -> list[Span]:
        width, words = self._width(cluster), self._text.words
        if width > _COLLECTION:
            return self.works([crowd for crowd in self.crowds(cluster, width) if len(crowd) < len(cluster)])
        parts = np.array_split(cluster, min(width // _ONE_VOCABULARY + 1, len(cluster) // _FEWEST))
        reached = [self._text.reach(self._starts[part], self._ends[part]) for part in parts]
        spans = union([span for found, _ in reached for span in found])
        running = _is_running_text(np.concatenate([words[a:b][self._fresh[a:b]] for a, b in spans]))
        if running is None:
            # With too little text for that test, it is a work if its words or its many quotations set it
            # apart.
            share, count = width / len(words), len(cluster)
            by_chance = count * share ** (count - 1) - (count - 1) * share**count
            apart = by_chance < 0.05 or any(stands_out for _, stands_out in reached)
            # If the spans cover most of the text, too little is left to compare their vocabulary with.
            running = apart if size(spans) < 0.7 * len(words) else by_chance < 0.001
        if running:
            return spans
        crowds = self.crowds(cluster, max(size(spans), width))
        return [
            span for run in crowds for span in surroundings(self._starts[run], self._ends[run], len(words))
        ]

    def _quoted(self, cluster: Ints) -> set[int]:
        return set(self._prompts[cluster].tolist())

    def _width(self, cluster: Ints) -> int:
        return int(self._ends[cluster[-1]] - self._starts[cluster[0]])


def _is_running_text(words: Ints) -> bool | None:
    """Return whether rare words recur within a chapter, as they do in a work but not in shuffled sentences.

    In novels they recur 1.4 to 3 times as often as by chance. Return None if there are too few words to tell.
    """
    if len(words) < 2_000:
        return None
    ordered, places = stable_sort(words)
    counts = np.bincount(ordered)[ordered][1:]
    gaps, nearest = np.diff(places) / len(words), np.clip(len(words) / 200, 40, 500) / len(words)
    farthest = 6 * nearest
    # Ignore words that recur at once, since that also happens within a sentence and in a sorted list.
    rare = ~run_starts(ordered)[1:] & (counts <= 5) & (gaps > nearest)
    expected = np.sum(1 - ((1 - farthest) / (1 - nearest)) ** counts[rare])
    seen, error = np.count_nonzero(gaps[rare] <= farthest), np.sqrt(expected)
    if seen > max(1.15 * expected, expected + 3 * error):
        return True
    return False if len(words) >= 8_000 and seen < 1.5 * expected - 3 * error else None

"""How far a work reaches in a stream of words: as far as its own words do, above all its names."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from morphgrid.arrays import Floats, Ints
from morphgrid.ngram.stored import slices

Span = tuple[int, int]

LONGEST_WORK = 600_000
"""In words. War and Peace has 460,000."""
_AROUND = 1_500
"""The first sample of a work's vocabulary is so many words on each side of its quotations."""
_ROUNDS = 8
_FOLDS = 4
_PARTS = 8
_SMALL_TEXT = 20_000
"""In a smaller text no word is frequent enough to be a key word, so every word has a say."""
_LOWEST_RATE = 5e-5
_KEY_WORD, _SUREST_WORD = 1.8, 3.0
"""A key word is e^1.8 = 6 times as frequent in the work as elsewhere. An author's habits are not."""
_STEM = 6
"""Words that begin with the same six letters count as one, such as Чичиков and Чичикова."""
_OPENING = 30_000
"""A shorter region may be only some chapters of its work, so it is compared with so many words beside it."""
_SHARED = 0.0025
"""The mean score from which the key words of the text beside a region show that the two are one work."""


class Stream:
    """A text as word ids in `vocabulary`, in which the extent of a work can be searched for."""

    def __init__(self, words: Ints, vocabulary: Sequence[str]) -> None:
        self.words, self._vocabulary = words, vocabulary
        self._is_small = len(words) < _SMALL_TEXT

    def reach(self, starts: Ints, ends: Ints) -> tuple[list[Span], bool]:
        """Find the spans whose vocabulary is like that around these quotations, and whether it stands out."""
        low, high = max(int(starts[0]) - LONGEST_WORK, 0), min(int(ends[-1]) + LONGEST_WORK, len(self.words))
        near, starts, ends = self._stems[self.words[low:high]], starts - low, ends - low
        spans, stands_out = self._grow(near, starts, ends, surroundings(starts, ends, len(near)))
        for forward in True, False:
            if size(spans) < _OPENING and (more := self._sequel(near, spans, forward)):
                grown, found = self._grow(near, starts, ends, union([*spans, more]))
                if found:
                    spans, stands_out = union([*spans, *grown]), True
        return [(start + low, end + low) for start, end in spans], stands_out

    def _sequel(self, near: Ints, spans: list[Span], forward: bool) -> Span | None:
        """The text after the spans, or before them, if they have its key words.

        An opening chapter's own key words are those of its scene, and the next chapter lacks them. But the
        hero, who is frequent in the next chapters, is named in the first.
        """
        first, last, words = spans[0][0], spans[-1][1], min(_OPENING, len(self.words) // _PARTS)
        beside = (last, min(last + words, len(near))) if forward else (max(first - words, 0), first)
        if size([beside]) < max(words / 20, _FOLDS):
            return None
        scores, rest = self._scores(near, _places([beside]))
        own = scores[_places(spans)]
        needed = 2 * own.std() / np.sqrt(len(own)) if self._is_small else _SHARED
        return beside if own.mean() - rest > needed else None

    def _grow(self, near: Ints, starts: Ints, ends: Ints, spans: list[Span]) -> tuple[list[Span], bool]:
        """Learns the vocabulary from the spans and the spans from the vocabulary, in turn."""
        total, stands_out, bar = len(self.words), False, 0.0
        sure, line = (2.0, 0.5) if self._is_small else (4.0, 0.3)
        for _ in range(_ROUNDS):
            inside = _places(spans)
            if not _FOLDS <= len(inside) < total:
                break
            scores, rest = self._scores(near, inside)
            contrast = scores[inside].mean() - rest
            if contrast <= sure * scores.std() * np.sqrt(1 / len(inside) + 1 / (total - len(inside))):
                break
            # Spans that take in another work lose contrast. The line must not sink with it, or they run away.
            bar = max(bar, contrast)
            gain = np.append(0, np.cumsum(scores - rest - line * bar))
            spans, stands_out = _best_spans(gain, starts, ends, contrast * _AROUND), True
            if abs(size(spans) - len(inside)) <= len(inside) // 200:
                break
        return spans, stands_out

    @cached_property
    def _stems(self) -> Ints:
        """The number of each vocabulary entry's stem."""
        numbers = dict[str, int]()
        stems = (numbers.setdefault(word[:_STEM], len(numbers)) for word in self._vocabulary)
        return np.fromiter(stems, np.int32)

    @cached_property
    def _counts_by_part(self) -> Ints:
        counts = np.zeros((_PARTS, self._stems.max() + 1), np.int64)
        for row, part in zip(counts, np.array_split(self.words, _PARTS), strict=True):
            for own in slices(len(part)):
                np.add.at(row, self._stems[part[own]], 1)
        return counts[:, : np.flatnonzero(counts.any(axis=0))[-1] + 1]

    @cached_property
    def _counts(self) -> Ints:
        return np.asarray(self._counts_by_part.sum(axis=0))

    @cached_property
    def _rates_by_part(self) -> Floats:
        return np.array([counts / counts.sum() for counts in self._counts_by_part])

    @cached_property
    def _low_rates(self) -> Floats:
        """Each word's rate in the part of the text that has it second least often."""
        return np.array(np.sort(self._rates_by_part, axis=0)[1])

    def _scores(self, near: Ints, inside: Ints) -> tuple[Floats, float]:
        """How strongly each word of `near` belongs with the words at `inside`, and the other text's mean."""
        own = np.bincount(near[inside], minlength=len(self._counts))
        others, outside = self._counts - own, len(self.words) - len(inside)
        floor = max(1 / min(len(inside), outside), _LOWEST_RATE)
        elsewhere = np.maximum(others - 1, 0) / outside
        if not self._is_small:
            # Much of the other text may be the rest of the work. Its names are missing from some parts.
            elsewhere = np.minimum(elsewhere, 4 * self._low_rates + elsewhere / 30)

        def weights(rate: Floats, usual: Floats) -> Floats:
            ratio = np.log((rate + floor) / (usual + floor))
            return np.array(ratio if self._is_small else np.clip(ratio - _KEY_WORD, 0, _SUREST_WORD))

        table = weights(own / len(inside), elsewhere)
        scores = table[near]
        # No word vouches for itself: each quarter of the inside is scored by the other three.
        for fold in np.array_split(inside, _FOLDS):
            words = near[fold]
            rate = (own[words] - np.bincount(words)[words]) / (len(inside) - len(fold))
            scores[fold] = weights(rate, others[words] / outside if self._is_small else elsewhere[words])
        rest = float(table @ others) / outside
        return scores, rest if self._is_small else min(rest, np.sort(self._rates_by_part @ table)[1])


def size(spans: list[Span]) -> int:
    """Return the number of words in the spans."""
    return sum(end - start for start, end in spans)


def union(spans: list[Span]) -> list[Span]:
    """Merge the spans that touch or overlap, and return them in order."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(merged[-1][1], end)
        else:
            merged.append((start, end))
    return merged


def _places(spans: list[Span]) -> Ints:
    return np.concatenate([np.arange(*span) for span in spans])


def surroundings(starts: Ints, ends: Ints, words: int) -> list[Span]:
    """Return the spans that join nearby quotations, each with a margin as wide as the mean gap."""
    margin = min(_AROUND, int(np.mean(starts[1:] - ends[:-1])))
    apart = np.flatnonzero(starts[1:] - ends[:-1] > 2 * _AROUND)
    firsts = np.maximum(starts[np.append(0, apart + 1)] - margin, 0)
    lasts = np.minimum(ends[np.append(apart, -1)] + margin, words)
    return list(zip(firsts.tolist(), lasts.tolist(), strict=True))


def _best_spans(gain: Floats, starts: Ints, ends: Ints, cut_cost: float) -> list[Span]:
    """The spans that hold every quotation and gain most, where `gain` sums the words' scores."""
    edges = [int(starts[0] - np.argmin(gain[: starts[0] + 1][::-1]))]
    for end, start in zip(ends[:-1].tolist(), starts[1:].tolist(), strict=True):
        between = gain[end : start + 1]
        loss = np.maximum.accumulate(between) - between
        if loss[resumes := int(np.argmax(loss))] > cut_cost:
            edges += [end + int(np.argmax(between[:resumes])), end + resumes]
    edges.append(int(ends[-1] + np.argmax(gain[ends[-1] :])))
    return list(zip(edges[::2], edges[1::2], strict=True))

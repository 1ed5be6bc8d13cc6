"""Finding where a literary work begins and ends in a stream of words, by its key words, mostly names."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from morphgrid.arrays import Floats, Ints
from morphgrid.ngram.stored import slices

Span = tuple[int, int]

LONGEST_WORK = 600_000
"""In words. War and Peace has 460,000."""
_AROUND = 1_500
"""The first sample of a work's vocabulary is this many words on each side of its quotations."""
_ROUNDS = 8
_FOLDS = 4
_PARTS = 8
_SMALL_TEXT = 20_000
"""In a smaller text no word is frequent enough to be a key word, so all words are used."""
_LOWEST_RATE = 5e-5
_KEY_WORD, _MAX_WORD_SCORE = 1.8, 3.0
"""A key word is e^1.8 = 6 times as frequent in the work as elsewhere. An author's favourite words are not."""
_STEM = 6
"""Words that begin with the same six letters count as one, such as Чичиков and Чичикова."""
_OPENING = 30_000
"""A shorter region may be only a part of its work, so it is compared with this many words on each side."""
_SHARED = 0.0025
"""A region joins the text beside it if its mean score under that text's key words is higher by this much."""


class Stream:
    """A text as word ids in `vocabulary`, in which the extent of a work can be searched for."""

    def __init__(self, words: Ints, vocabulary: Sequence[str]) -> None:
        self.words, self._vocabulary = words, vocabulary
        self._is_small = len(words) < _SMALL_TEXT

    def reach(self, starts: Ints, ends: Ints) -> tuple[list[Span], bool]:
        """Return the spans whose vocabulary is like that around the quotations `starts[i]:ends[i]`.

        Also return whether that vocabulary differs significantly from the rest of the text.
        """
        low, high = max(int(starts[0]) - LONGEST_WORK, 0), min(int(ends[-1]) + LONGEST_WORK, len(self.words))
        near, starts, ends = self._stems[self.words[low:high]], starts - low, ends - low
        spans, stands_out = self._grow(near, starts, ends, surroundings(starts, ends, len(near)))
        for forward in True, False:
            if size(spans) < _OPENING and (more := self._continuation(near, spans, forward)):
                grown, found = self._grow(near, starts, ends, union([*spans, more]))
                if found:
                    spans, stands_out = union([*spans, *grown]), True
        return [(start + low, end + low) for start, end in spans], stands_out

    def _continuation(self, near: Ints, spans: list[Span], forward: bool) -> Span | None:
        """Return the region after the spans, or before them, if the spans contain its key words.

        An opening chapter's own key words are those of its scene, and the next chapter lacks them. But the
        hero, who is frequent in the next chapters, is named in the first.
        """
        first, last, words = spans[0][0], spans[-1][1], min(_OPENING, len(self.words) // _PARTS)
        beside = (last, min(last + words, len(near))) if forward else (max(first - words, 0), first)
        if size([beside]) < max(words / 20, _FOLDS):
            return None
        scores, rest = self._scores(near, _places([beside]))
        span_scores = scores[_places(spans)]
        needed = 2 * span_scores.std() / np.sqrt(len(span_scores)) if self._is_small else _SHARED
        return beside if span_scores.mean() - rest > needed else None

    def _grow(self, near: Ints, starts: Ints, ends: Ints, spans: list[Span]) -> tuple[list[Span], bool]:
        """Refine the spans, and return them with whether their vocabulary stands out.

        Each round learns the key words from the spans, and then finds the spans from the key words.
        """
        total, stands_out, peak_contrast = len(self.words), False, 0.0
        min_z_score, threshold_share = (2.0, 0.5) if self._is_small else (4.0, 0.3)
        for _ in range(_ROUNDS):
            inside = _places(spans)
            if not _FOLDS <= len(inside) < total:
                break
            scores, rest = self._scores(near, inside)
            contrast = scores[inside].mean() - rest
            if contrast <= min_z_score * scores.std() * np.sqrt(1 / len(inside) + 1 / (total - len(inside))):
                break
            # Spans that take in another work lose contrast. If the threshold fell too, they would keep
            # growing.
            peak_contrast = max(peak_contrast, contrast)
            gain = np.append(0, np.cumsum(scores - rest - threshold_share * peak_contrast))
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
            for block in slices(len(part)):
                np.add.at(row, self._stems[part[block]], 1)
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
        """Return how typical each word of `near` is of those at `inside`, and the mean score elsewhere."""
        inside_counts = np.bincount(near[inside], minlength=len(self._counts))
        outside_counts, outside = self._counts - inside_counts, len(self.words) - len(inside)
        floor = max(1 / min(len(inside), outside), _LOWEST_RATE)
        elsewhere = np.maximum(outside_counts - 1, 0) / outside
        if not self._is_small:
            # Much of the other text may be the rest of the work. Its names are missing from some parts.
            elsewhere = np.minimum(elsewhere, 4 * self._low_rates + elsewhere / 30)

        def weights(rate: Floats, usual: Floats) -> Floats:
            ratio = np.log((rate + floor) / (usual + floor))
            return np.array(ratio if self._is_small else np.clip(ratio - _KEY_WORD, 0, _MAX_WORD_SCORE))

        table = weights(inside_counts / len(inside), elsewhere)
        scores = table[near]
        # A word must not raise its own score, so each quarter of the inside is scored by the other three.
        for fold in np.array_split(inside, _FOLDS):
            words = near[fold]
            rate = (inside_counts[words] - np.bincount(words)[words]) / (len(inside) - len(fold))
            scores[fold] = weights(
                rate, outside_counts[words] / outside if self._is_small else elsewhere[words]
            )
        rest = float(table @ outside_counts) / outside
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
    """Return the spans that contain every quotation and have the highest total score.

    `gain` is the cumulative sum of the words' scores, and each gap between spans costs `cut_cost`.
    """
    edges = [int(starts[0] - np.argmin(gain[: starts[0] + 1][::-1]))]
    for end, start in zip(ends[:-1].tolist(), starts[1:].tolist(), strict=True):
        between = gain[end : start + 1]
        loss = np.maximum.accumulate(between) - between
        if loss[resumes := int(np.argmax(loss))] > cut_cost:
            edges += [end + int(np.argmax(between[:resumes])), end + resumes]
    edges.append(int(ends[-1] + np.argmax(gain[ends[-1] :])))
    return list(zip(edges[::2], edges[1::2], strict=True))

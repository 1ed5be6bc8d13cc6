"""Analysing a system's word errors: their kinds, and the words and speakers that they affect."""

import math
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from morphgrid.arrays import Bools, Ints
from morphgrid.grouping import grouped
from morphgrid.languages.base import Morph
from morphgrid.scoring.alignments import CORRECT, SUBSTITUTION, Alignments
from morphgrid.scoring.pairing import stretches

MOST_PIECES = 4  # The most pieces that are recognised as one wrongly split word.


class ErrorKinds(NamedTuple):
    """The number of errors of each kind.

    A kind that cannot be detected in this language is None, and its errors count under the later kinds.
    """

    ending: int | None  # a wrong ending on the right stem: раму, рамы
    boundary: int  # wrongly split or joined: поэтому, по этому
    non_word: int | None  # a wrong word that the language does not have
    unseen: int  # any other error in a stretch of errors whose reference has a word that no LM text has
    other: int


class Share(NamedTuple):
    count: int  # type: ignore[assignment]
    total: int

    @property
    def percent(self) -> float:
        return 100 * self.count / self.total if self.total else math.nan


def error_kinds(
    alignments: Alignments,
    stems: Mapping[str, str] | None,
    words: Container[str] | None,
    unseen: Container[str] = (),
) -> ErrorKinds:
    """Count each error under the first kind that fits: boundary, ending, non-word, unseen, or other.

    A word that `stems` lacks shares its stem with no other. A word of the references is never a non-word.
    """
    ref, hyp, vocabulary = alignments.said, alignments.heard, alignments.vocabulary
    pieces = _pieces(alignments)
    left = (alignments.steps != CORRECT) & ~pieces
    ending = non_word = None
    if stems is not None:
        alike = np.flatnonzero(left & _may_share_stem(alignments))
        same = [
            step
            for step, a, b in zip(alike.tolist(), ref[alike].tolist(), hyp[alike].tolist(), strict=True)
            if (stem := stems.get(vocabulary[a])) is not None and stem == stems.get(vocabulary[b])
        ]
        ending, left[same] = len(same), False
    if words is not None:
        novel = np.flatnonzero(left & (hyp >= 0) & ~np.isin(hyp, ref))
        unreal = novel[[vocabulary[number] not in words for number in hyp[novel].tolist()]]
        non_word, left[unreal] = len(unreal), False
    missed, numbers = _among(alignments, unseen)[ref] & (alignments.steps != CORRECT), stretches(alignments)
    at_unseen = int(np.isin(numbers[left], numbers[missed]).sum())
    return ErrorKinds(ending, int(pieces.sum()), non_word, at_unseen, int(left.sum()) - at_unseen)


def stems(
    systems: Iterable[Alignments], morphemes: Callable[[Sequence[str]], Sequence[Sequence[Morph]]]
) -> dict[str, str]:
    """Return the stems that `error_kinds` needs for these systems: each word without its ending."""
    wanted: set[str] = set()
    for system in systems:
        alike = _may_share_stem(system)
        wanted |= _words(system, system.said[alike]) | _words(system, system.heard[alike])
    words = sorted(wanted)
    return {
        word: "".join(morph.text for morph in morphs if morph.kind != "ending")
        for word, morphs in zip(words, morphemes(words), strict=True)
    }


def wrong_words(systems: Iterable[Alignments]) -> set[str]:
    """Return the hypotheses' wrong words, which are all that `error_kinds` looks up in its `words`."""
    return set().union(*(_words(system, system.heard[system.steps != CORRECT]) for system in systems))


def recall(alignments: Alignments, words: Container[str]) -> Share:
    """Return how many occurrences of these words in the references were recognised, out of how many."""
    steps = alignments.steps[_among(alignments, words)[alignments.said]]
    return Share(int(np.sum(steps == CORRECT)), len(steps))


def errors_by_speaker(alignments: Alignments, speakers: Mapping[str, str]) -> dict[str, Share]:
    """Return each speaker's errors and reference words."""
    places = grouped(range(len(alignments.names)), lambda place: speakers[alignments.names[place]])
    errors, sizes = alignments.errors, alignments.sizes
    return {
        name: Share(int(errors[rows].sum()), int(sizes[rows].sum())) for name, rows in sorted(places.items())
    }


def confusions(alignments: Alignments, most: int = 20) -> list[tuple[str | None, str | None, int]]:
    """Return the commonest errors as (reference word, hypothesis word, count), with None for a gap.

    Errors of equal count are in alphabetical order.
    """
    wrong, base = alignments.steps != CORRECT, len(alignments.vocabulary) + 1
    keys = (alignments.said[wrong].astype(np.int64) + 1) * base + alignments.heard[wrong] + 1
    keys, times = np.unique(keys, return_counts=True)
    common = times >= np.sort(times)[-most:].min(initial=times.max(initial=0))
    found = [
        (alignments.word(key // base - 1), alignments.word(key % base - 1), count)
        for key, count in zip(keys[common].tolist(), times[common].tolist(), strict=True)
    ]
    return sorted(found, key=lambda row: (-row[2], row[0] or "", row[1] or ""))[:most]


def _among(alignments: Alignments, words: Container[str]) -> Bools:
    """Mark the vocabulary's words that are in `words`. A final False serves the index -1 of a gap."""
    return np.array([*map(words.__contains__, alignments.vocabulary), False])


def _words(alignments: Alignments, numbers: Ints) -> set[str]:
    return {alignments.vocabulary[number] for number in np.unique(numbers[numbers >= 0]).tolist()}


def _initials(alignments: Alignments) -> Ints:
    """Return the first letter of each word of the vocabulary. A final 0 serves the index -1 of a gap."""
    return np.array([*alignments.vocabulary, ""], dtype="U1").view(np.int32)


def _may_share_stem(alignments: Alignments) -> Bools:
    initials = _initials(alignments)
    alike = initials[alignments.said] == initials[alignments.heard]
    return np.asarray(alike & (alignments.steps == SUBSTITUTION))


def _pieces(alignments: Alignments) -> Bools:
    """Mark the steps that hold the pieces of a split or joined word: по этому for поэтому is two errors.

    The alignment may put the whole word opposite any word of the same stretch of errors, so all are tried.
    """
    ref, hyp, wrong = alignments.said, alignments.heard, alignments.steps != CORRECT
    numbers, initials = stretches(alignments), _initials(alignments)
    lengths = np.fromiter(map(len, alignments.vocabulary), np.int64)
    found = np.zeros(len(wrong), dtype=np.bool_)

    def key(steps: Ints, words: Ints, length: Ints) -> Ints:
        return np.asarray(numbers[steps] << 24 | (initials[words] & 0xFFFF) << 8 | length & 0xFF)

    def candidates(wholes: Ints, parts: Ints) -> Iterator[tuple[int, list[int]]]:
        """Yield each word and run of pieces, within one stretch of errors, of equal initial and length."""
        at, among = (np.flatnonzero(wrong & (side >= 0)) for side in (wholes, parts))
        keys = key(at, wholes[at], lengths[wholes[at]])
        order = np.argsort(keys, kind="stable")
        at, keys = at[order], keys[order]
        for count in range(2, min(MOST_PIECES, len(among)) + 1):
            runs = np.lib.stride_tricks.sliding_window_view(among, count)
            runs = runs[numbers[runs[:, 0]] == numbers[runs[:, -1]]]
            wanted = key(runs[:, 0], parts[runs[:, 0]], lengths[parts[runs]].sum(axis=1))
            first, last = np.searchsorted(keys, wanted), np.searchsorted(keys, wanted, "right")
            for hit in np.flatnonzero(first < last):
                yield from ((whole, runs[hit].tolist()) for whole in at[first[hit] : last[hit]].tolist())

    for wholes, parts in ((ref, hyp), (hyp, ref)):
        used_wholes, used_parts = set[int](), set[int]()
        for whole, run in candidates(wholes, parts):
            joined = "".join(alignments.vocabulary[parts[step]] for step in run)
            free = whole not in used_wholes and used_parts.isdisjoint(run)
            if free and joined == alignments.vocabulary[wholes[whole]]:
                used_wholes.add(whole)
                used_parts.update(run)
        found[list(used_parts)] = True
    return found

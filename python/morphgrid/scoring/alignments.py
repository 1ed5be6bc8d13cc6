"""Aligning all utterances of a system at once, exactly as NIST's sclite aligns them.

sclite's costs are 3, 3 and 4 for an insertion, a deletion and a substitution. Its error count is therefore
sometimes above the Levenshtein distance, and never below it. Alignments of equal cost can differ in their
errors (3 substitutions, or 2 deletions and 2 insertions), so ties must be broken as sclite breaks them.
Neither rapidfuzz nor kaldialign's `sclite_mode` does that.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, pairwise
from typing import NamedTuple

import numpy as np

from morphgrid.arrays import Bools, Ints, offsets
from morphgrid.errors import UserError

GAP_COST = 3
SUBSTITUTION_COST = 4
LONGEST = 20_000  # The most words in an utterance. The search needs a byte for each pair of words.
CORRECT, SUBSTITUTION, INSERTION, DELETION, _DONE = range(5)
_LETTERS = bytes.maketrans(bytes(range(_DONE)), b"CSID")
_CELLS_AT_ONCE = 16_000_000

Pairs = list[tuple[str | None, str | None]]


class EditCounts(NamedTuple):
    substitutions: int
    deletions: int
    insertions: int

    @property
    def errors(self) -> int:
        return sum(self)


@dataclass(frozen=True, eq=False)
class Alignments:
    """The concatenated alignments of a set. Utterance k has the steps `starts[k]:starts[k + 1]`."""

    names: list[str]
    starts: Ints
    steps: Ints  # CORRECT, SUBSTITUTION, INSERTION or DELETION
    vocabulary: list[str]
    said: Ints  # each step's reference word, as an index into the vocabulary, or -1 for none
    heard: Ints  # the same for its hypothesis word; alignments.npz stores both under these names

    @cached_property
    def errors(self) -> Ints:
        """The number of errors in each utterance."""
        return self._per_utterance(self.steps != CORRECT)

    @cached_property
    def sizes(self) -> Ints:
        """The number of reference words in each utterance."""
        return self._per_utterance(self.steps != INSERTION)

    @property
    def counts(self) -> EditCounts:
        return EditCounts(*(int(np.sum(self.steps == step)) for step in (SUBSTITUTION, DELETION, INSERTION)))

    def word(self, number: int) -> str | None:
        return self.vocabulary[number] if number >= 0 else None

    def pairs(self, name: str) -> Pairs:
        """Return an utterance's pairs of a reference and a hypothesis word, with None opposite a gap."""
        index = self.names.index(name)
        span = slice(self.starts[index], self.starts[index + 1])
        sides = (map(self.word, side[span].tolist()) for side in (self.said, self.heard))
        return list(zip(*sides, strict=True))

    def scripts(self) -> list[str]:
        """Return each utterance with a letter for each step: Correct, Substitution, Insertion or Deletion."""
        letters = self.steps.tobytes().translate(_LETTERS).decode()
        return [letters[start:end] for start, end in pairwise(self.starts.tolist())]

    def _per_utterance(self, counted: Bools) -> Ints:
        return np.diff(offsets(counted)[self.starts])


def check_utterances(references: Mapping[str, object], hypotheses: Mapping[str, object]) -> None:
    """Refuse hypotheses that have no reference."""
    if strays := sorted(hypotheses.keys() - references.keys()):
        raise UserError(
            f"{len(strays)} hypotheses have no reference, such as {strays[0]}. "
            "Check that both come from the same set and use the same utterance ids."
        )


def align_all(references: Mapping[str, Sequence[str]], hypotheses: Mapping[str, Sequence[str]]) -> Alignments:
    """Align each reference with its hypothesis, keeping their order. A missing one counts as empty."""
    check_utterances(references, hypotheses)
    names = list(references)
    numbers: dict[str, int] = defaultdict(count().__next__)
    ref = _Side.of(references.values(), numbers)
    hyp = _Side.of([hypotheses.get(name, ()) for name in names], numbers)
    longer = np.maximum(ref.lengths, hyp.lengths)
    if longer.max(initial=0) > LONGEST:
        raise UserError(
            f"The utterance {names[longer.argmax()]} has {longer.max():,} words, and at most {LONGEST:,} "
            "can be aligned. Split it into several."
        )

    # Each utterance gets room for its longest possible alignment, and fills it from the end.
    room = offsets(ref.lengths + hyp.lengths)
    slots = np.full(room[-1], _DONE, dtype=np.int8)
    for batch in _batches(longer):
        moves = _best_moves(ref.columns(batch), hyp.columns(batch))
        backwards = _trace(moves, ref.lengths[batch], hyp.lengths[batch])
        taken = backwards != _DONE
        slots[(room[batch + 1] - 1 - np.arange(len(backwards))[:, None])[taken]] = backwards[taken]
    filled = slots != _DONE
    steps = slots[filled]
    sides = ref.at_steps(steps != INSERTION), hyp.at_steps(steps != DELETION)
    return Alignments(names, offsets(filled)[room], steps, list(numbers), *sides)


class _Side(NamedTuple):
    """All references, or all hypotheses, as one array of word numbers."""

    words: Ints
    lengths: Ints
    starts: Ints

    @classmethod
    def of(cls, utterances: Collection[Sequence[str]], numbers: Mapping[str, int]) -> "_Side":
        lengths = np.fromiter(map(len, utterances), np.int64)
        words = np.fromiter(map(numbers.__getitem__, chain.from_iterable(utterances)), np.int32)
        return cls(words, lengths, offsets(lengths))

    def columns(self, batch: Ints) -> Ints:
        """Return the batch's words with a column for each utterance. The padding is never on a path."""
        places = self.starts[batch] + np.arange(self.lengths[batch].max())[:, None]
        return self.words.take(places, mode="clip")

    def at_steps(self, present: Bools) -> Ints:
        words = np.full(len(present), -1, dtype=np.int32)
        words[present] = self.words
        return words


def _batches(lengths: Ints) -> Iterator[Ints]:
    """Yield batches of utterances of similar length, so that they need little padding."""
    left = np.argsort(-lengths)
    while len(left):
        longest = lengths[left[0]]
        alike = int(np.sum(4 * lengths[left] >= 3 * longest))
        batch, left = np.split(left, [max(1, min(alike, _CELLS_AT_ONCE // (longest + 1) ** 2))])
        yield batch


def _best_moves(ref: Ints, hyp: Ints) -> Ints:
    """Return the back-pointers of the search for a batch of utterances.

    `moves[i, j, k]` is the last step in aligning the first i reference words and j hypothesis words of
    utterance k. The search maximises the saving over deleting and inserting every word. A gap then costs
    nothing, so the insertions along a row are a running maximum.
    """
    moves = np.empty((len(ref) + 1, len(hyp) + 1, ref.shape[1]), dtype=np.int8)
    moves[0], moves[:, 0], moves[0, 0] = INSERTION, DELETION, _DONE
    saved = np.zeros(moves.shape[1:], dtype=np.int32)
    for word, row in zip(ref, moves[1:, 1:], strict=True):
        differs = hyp != word
        paired = saved[:-1] + 2 * GAP_COST - np.int8(SUBSTITUTION_COST) * differs
        np.maximum(saved[1:], paired, out=saved[1:])
        np.maximum.accumulate(saved, out=saved)
        # From the end, sclite prefers a pair of words, then an insertion, then a deletion.
        gap = np.int8(INSERTION) + (saved[1:] != saved[:-1])
        np.maximum(differs, gap * (saved[1:] != paired), out=row)
    return moves


def _trace(moves: Ints, ref_lengths: Ints, hyp_lengths: Ints) -> Ints:
    """Return a column for each utterance: its steps from last to first, padded with `_DONE`."""
    down, across, _ = moves.strides
    back = np.array([down + across, down + across, across, down, 0])
    at, flat = ref_lengths * down + hyp_lengths * across + np.arange(len(ref_lengths)), moves.ravel()
    steps = [flat[at]]
    while steps[-1].min() != _DONE:
        at -= back[steps[-1]]
        steps.append(flat[at])
    return np.array(steps)

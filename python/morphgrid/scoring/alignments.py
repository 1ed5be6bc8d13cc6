"""All utterances of a system aligned at once, step for step as NIST's sclite aligns them.

sclite's costs are 3, 3 and 4 for an insertion, a deletion and a substitution. Its errors are therefore at
times above the Levenshtein distance, and never below it. Alignments of equal cost can differ in their errors
(3 substitutions, or 2 deletions and 2 insertions), so ties must break as sclite's do; those of rapidfuzz and
of kaldialign's `sclite_mode` do not.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from morphgrid.errors import UserError

GAP_COST = 3
SUBSTITUTION_COST = 4
LONGEST = 20_000  # words in an utterance: its search takes a byte for each pair of words
CORRECT, SUBSTITUTION, INSERTION, DELETION, _DONE = range(5)
_LETTERS = bytes.maketrans(bytes(range(_DONE)), b"CSID")
_CELLS_AT_ONCE = 16_000_000

Ints = NDArray[np.signedinteger]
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
    """The steps of all utterances end to end: utterance k has those from `starts[k]` to `starts[k + 1]`."""

    names: list[str]
    starts: Ints
    steps: Ints  # CORRECT, SUBSTITUTION, INSERTION or DELETION
    vocabulary: list[str]
    said: Ints  # each step's reference word, as a place in the vocabulary; -1 for none
    heard: Ints

    @cached_property
    def errors(self) -> Ints:
        """Of each utterance."""
        return self._per_utterance(self.steps != CORRECT)

    @cached_property
    def sizes(self) -> Ints:
        """The reference words of each utterance."""
        return self._per_utterance(self.steps != INSERTION)

    @property
    def counts(self) -> EditCounts:
        return EditCounts(*(int(np.sum(self.steps == step)) for step in (SUBSTITUTION, DELETION, INSERTION)))

    @cached_property
    def places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.names)}

    def word(self, number: int) -> str | None:
        return self.vocabulary[number] if number >= 0 else None

    def pairs(self, name: str) -> Pairs:
        """A reference word and a hypothesis word, with None opposite an insertion or a deletion."""
        own = slice(self.starts[self.places[name]], self.starts[self.places[name] + 1])
        said, heard = (map(self.word, side[own].tolist()) for side in (self.said, self.heard))
        return list(zip(said, heard, strict=True))

    def scripts(self) -> list[str]:
        """Each utterance with a letter a step: Correct, Substitution, Insertion or Deletion."""
        letters = self.steps.tobytes().translate(_LETTERS).decode()
        return [letters[start:end] for start, end in pairwise(self.starts.tolist())]

    def _per_utterance(self, counted: NDArray[np.bool_]) -> Ints:
        return np.diff(running_totals(counted)[self.starts])


def running_totals(values: Ints | NDArray[np.bool_]) -> Ints:
    """The sum before each value, and then the sum of all."""
    return np.concatenate([[0], np.cumsum(values)])


def check_utterances(references: Mapping[str, object], hypotheses: Mapping[str, object]) -> None:
    if strays := sorted(hypotheses.keys() - references.keys()):
        raise UserError(
            f"{len(strays)} hypotheses have no reference, such as {strays[0]}. "
            "Check that both come from the same set and use the same utterance ids."
        )


def align_all(references: Mapping[str, Sequence[str]], hypotheses: Mapping[str, Sequence[str]]) -> Alignments:
    """In the order of the references. One without a hypothesis is all deleted."""
    check_utterances(references, hypotheses)
    names = list(references)
    numbers: dict[str, int] = defaultdict(count().__next__)
    said = _Side.of(references.values(), numbers)
    heard = _Side.of([hypotheses.get(name, ()) for name in names], numbers)
    longer = np.maximum(said.lengths, heard.lengths)
    if longer.max(initial=0) > LONGEST:
        raise UserError(
            f"The utterance {names[longer.argmax()]} has {longer.max():,} words, and at most {LONGEST:,} "
            "can be aligned. Split it into several."
        )

    # Each utterance gets room for its longest alignment, and fills it from the end.
    room = running_totals(said.lengths + heard.lengths)
    slots = np.full(room[-1], _DONE, dtype=np.int8)
    for batch in _batches(longer):
        moves = _best_moves(said.columns(batch), heard.columns(batch))
        backwards = _trace(moves, said.lengths[batch], heard.lengths[batch])
        taken = backwards != _DONE
        slots[(room[batch + 1] - 1 - np.arange(len(backwards))[:, None])[taken]] = backwards[taken]
    filled = slots != _DONE
    steps = slots[filled]
    sides = said.spread(steps != INSERTION), heard.spread(steps != DELETION)
    return Alignments(names, running_totals(filled)[room], steps, list(numbers), *sides)


class _Side(NamedTuple):
    """The references or the hypotheses, as numbers end to end."""

    words: Ints
    lengths: Ints
    starts: Ints

    @classmethod
    def of(cls, utterances: Collection[Sequence[str]], numbers: Mapping[str, int]) -> "_Side":
        lengths = np.fromiter(map(len, utterances), np.int64)
        words = np.fromiter(map(numbers.__getitem__, chain.from_iterable(utterances)), np.int32)
        return cls(words, lengths, running_totals(lengths))

    def columns(self, batch: Ints) -> Ints:
        """A column an utterance. What lies past its end is never on its path."""
        return self.words.take(
            self.starts[batch] + np.arange(self.lengths[batch].max())[:, None], mode="clip"
        )

    def spread(self, present: NDArray[np.bool_]) -> Ints:
        words = np.full(len(present), -1, dtype=np.int32)
        words[present] = self.words
        return words


def _batches(lengths: Ints) -> Iterator[Ints]:
    """Utterances of like length, so that little is padded."""
    left = np.argsort(-lengths)
    while len(left):
        longest = lengths[left[0]]
        alike = int(np.sum(4 * lengths[left] >= 3 * longest))
        batch, left = np.split(left, [max(1, min(alike, _CELLS_AT_ONCE // (longest + 1) ** 2))])
        yield batch


def _best_moves(said: Ints, heard: Ints) -> Ints:
    """`moves[i, j, k]` is the last step in aligning i reference and j hypothesis words of utterance k.

    Counted as what they save over deleting and inserting every word, gaps are free, and so the
    insertions along a row are a running maximum.
    """
    moves = np.empty((len(said) + 1, len(heard) + 1, said.shape[1]), dtype=np.int8)
    moves[0], moves[:, 0], moves[0, 0] = INSERTION, DELETION, _DONE
    saved = np.zeros(moves.shape[1:], dtype=np.int32)
    for word, row in zip(said, moves[1:, 1:], strict=True):
        differs = heard != word
        paired = saved[:-1] + 2 * GAP_COST - np.int8(SUBSTITUTION_COST) * differs
        np.maximum(saved[1:], paired, out=saved[1:])
        np.maximum.accumulate(saved, out=saved)
        # From the end, sclite prefers a pair of words, then an insertion, then a deletion.
        gap = np.int8(INSERTION) + (saved[1:] != saved[:-1])
        np.maximum(differs, gap * (saved[1:] != paired), out=row)
    return moves


def _trace(moves: Ints, said: Ints, heard: Ints) -> Ints:
    """A column an utterance: its steps from the last to the first, and then `_DONE`."""
    down, across, _ = moves.strides
    back = np.array([down + across, down + across, across, down, 0])
    at, flat = said * down + heard * across + np.arange(len(said)), moves.ravel()
    steps = [flat[at]]
    while steps[-1].min() != _DONE:
        at -= back[steps[-1]]
        steps.append(flat[at])
    return np.array(steps)

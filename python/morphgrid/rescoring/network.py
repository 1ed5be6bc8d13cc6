"""A confusion network of several systems' N-best lists: a row of slots, each with the words that compete.

Words are compared as they are scored, so еще and ещё are one word, and кто-то fills two slots.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

import numpy as np
from rapidfuzz.distance import Levenshtein

from morphgrid.arrays import Floats, Ints
from morphgrid.scoring.words import scored_words

Words = tuple[str, ...]
Place = tuple[int, int]
"""A slot: (i, 0) is that of the pivot's word i, and (i, n) that of the nth word inserted after it."""
NO_WORD = ""


class Network:
    """One utterance's confusion network.

    Every hypothesis is aligned to a pivot, which is the systems' 1-best that is closest to the other 1-bests.
    `slots` has each slot's words. `paths` has a table for each system, with a row per hypothesis that gives
    the number of its word in each slot. A system's best hypothesis comes first, and a system that failed on
    the utterance has none.
    """

    def __init__(self, systems: Sequence[Sequence[Words]]) -> None:
        parts, self._spellings = cache(_parts), dict[Words, str]()
        for word in dict.fromkeys(word for system in systems for words in system for word in words):
            self._spellings.setdefault(parts(word), word)
        scored = [[tuple(p for word in words for p in parts(word)) for words in nbest] for nbest in systems]
        bests = [nbest[0] for nbest in scored if nbest]
        pivot = min(bests, key=lambda one: sum(Levenshtein.distance(one, other) for other in bests))
        placed = [[dict(_placed(pivot, words)) for words in nbest] for nbest in scored]
        places = sorted({place for nbest in placed for words in nbest for place in words})
        numbers: dict[Place, dict[str, int]] = {place: {} for place in places}
        self.paths: list[Ints] = []
        for nbest in placed:
            rows = [
                [slot.setdefault(words.get(place, NO_WORD), len(slot)) for place, slot in numbers.items()]
                for words in nbest
            ]
            self.paths.append(np.array(rows, dtype=np.int64).reshape(len(nbest), len(numbers)))
        self.slots = [list(slot) for slot in numbers.values()]

    def words(self, path: Iterable[int]) -> Words:
        """Return a path's words, each spelt as by the first system that has it."""
        parts = tuple(filter(None, (slot[number] for slot, number in zip(self.slots, path, strict=True))))
        words, longest = [], max(map(len, self._spellings), default=1)
        while parts:
            sizes = range(min(longest, len(parts)), 1, -1)
            size = next((size for size in sizes if parts[:size] in self._spellings), 1)
            words.append(self._spellings.get(parts[:size], parts[0]))
            parts = parts[size:]
        return tuple(words)

    def truth(self, reference: Sequence[str]) -> list[str]:
        """Return the reference word that aligns to each slot, which need not be among the slot's words."""
        skips = [float(NO_WORD not in slot) for slot in self.slots]
        changes = [[float(word not in slot) for word in reference] for slot in self.slots]
        truth = [NO_WORD] * len(self.slots)
        for row, column in _cheapest(changes, skips, len(reference)):
            if row is not None and column is not None:
                truth[row] = reference[column]
        return truth


def best_paths(costs: Floats, size: int) -> Ints:
    """Return the `size` cheapest paths, best first. `costs` has a row per slot, infinite past its words."""
    totals, paths = np.zeros(1), np.zeros((1, 0), dtype=np.int64)
    for slot in costs:
        sums = (totals[:, None] + slot).ravel()
        kept = np.argsort(sums, kind="stable")[: min(size, np.isfinite(sums).sum())]
        totals, paths = sums[kept], np.column_stack([paths[kept // len(slot)], kept % len(slot)])
    return paths


def _parts(word: str) -> Words:
    return tuple(scored_words(word))


def _placed(pivot: Words, words: Words) -> Iterator[tuple[Place, str]]:
    """Yield each word with its slot. Only the stretches between words that agree need a search."""
    done = taken = 0
    for block in Levenshtein.opcodes(pivot, words).as_matching_blocks():
        for (at, inserted), word in _by_letters(pivot[done : block.a], words[taken : block.b]):
            yield (done + at, inserted), word
        yield from (((block.a + step, 0), words[block.b + step]) for step in range(block.size))
        done, taken = block.a + block.size, block.b + block.size


@lru_cache(maxsize=10_000)
def _by_letters(pivot: Words, words: Words) -> list[tuple[Place, str]]:
    """Align words that all differ from the pivot's, by the similarity of their spelling."""
    changes = [[1 + Levenshtein.normalized_distance(one, word) / 2 for word in words] for one in pivot]
    placed, at, inserted = [], -1, 0
    for row, column in _cheapest(changes, [1.0] * len(pivot), len(words)):
        at, inserted = (at, inserted + 1) if row is None else (row, 0)
        if column is not None:
            placed.append(((at, inserted), words[column]))
    return placed


def _cheapest(
    changes: Sequence[Sequence[float]], skips: Sequence[float], words: int
) -> list[tuple[int | None, int | None]]:
    """Align slots with words at the least cost. Leaving slot i empty costs `skips[i]`, and an insertion 1."""
    costs = [[float(column) for column in range(words + 1)]]
    for slot_changes, skip in zip(changes, skips, strict=True):
        above, row = costs[-1], [costs[-1][0] + skip]
        for column, change in enumerate(slot_changes):
            row.append(min(above[column] + change, above[column + 1] + skip, row[-1] + 1))
        costs.append(row)
    pairs: list[tuple[int | None, int | None]] = []
    i, j = len(skips), words
    while i or j:
        if i and costs[i][j] == costs[i - 1][j] + skips[i - 1]:
            pairs.append((i := i - 1, None))
        elif i and j and costs[i][j] == costs[i - 1][j - 1] + changes[i - 1][j - 1]:
            pairs.append((i := i - 1, j := j - 1))
        else:
            pairs.append((None, j := j - 1))
    return pairs[::-1]

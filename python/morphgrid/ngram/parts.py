"""One part of the counts: the n-grams whose histories end in a range of tokens.

`a b c d`, `b c d` and `c d` all lie in the part of `c`. A part therefore holds every n-gram of its histories
and all that they back off to, down to the bigrams, and can be counted and smoothed alone.

Within an order, histories are sorted by their last token, then by the one before it, and so on. N-grams are
sorted by history and then by token. An n-gram's suffix is the n-gram without its first token.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from morphgrid.arrays import Bools, Ints, run_starts, sort_keys

Part = Mapping[str, NDArray[Any]]
_KEY_BITS = 63
_LARGE = 255


class Ngrams:
    """The n-grams of one order in one part. Each array is unpacked when it is first read."""

    successor: Ints
    """The number that each n-gram has as a history of the next order, if `Counts.walk` was asked for it."""

    def __init__(self, part: Part, order: int, number: int = 0, first_history: int = 0) -> None:
        self._part, self.order = part, order
        self.number = number
        """The index of the part."""
        self.first_history = first_history
        """The number of histories in the parts before this one."""
        self.suffix: Ints = part[f"suffix{order}"]
        """Each n-gram's suffix, as an index among the part's shorter n-grams. A bigram's is its token."""
        self.histories = len(part[f"followers{order}"])

    def __len__(self) -> int:
        return len(self.suffix)

    @cached_property
    def token(self) -> Ints:
        return self.suffix if self.order == 2 else self.shorter().token.take(self.suffix)

    @cached_property
    def followers(self) -> Ints:
        """The number of n-grams of each history."""
        return self._unpacked("followers")

    @cached_property
    def history(self) -> Ints:
        """Each n-gram's history, as an index among the part's histories."""
        return np.repeat(np.arange(self.histories, dtype=np.int32), self.followers)

    @cached_property
    def endings(self) -> Ints:
        """The number of histories that end in each token of the part's range."""
        return self._unpacked("endings")

    @cached_property
    def frequency(self) -> Ints:
        """The count, or 0 if the last token is outside the vocabulary."""
        return self._unpacked("frequency")

    @cached_property
    def neighbours(self) -> Ints:
        """Kneser-Ney's count: the distinct left neighbours, unless the first token is <s> or unknown."""
        return self._unpacked("neighbours")

    def at_least(self, least: int, frequency: Ints) -> Bools:
        """Mark the n-grams that lie wholly within the vocabulary and have at least this frequency."""
        marked: Bools = frequency >= least
        if len(foreign := self._part[f"foreign{self.order}"]):
            known = np.ones(self.histories, np.bool_)
            known[foreign] = False
            marked &= known.take(self.history)
        return marked

    def shorter(self) -> "Ngrams":
        """Return the part's n-grams of the order below."""
        return Ngrams(self._part, self.order - 1, self.number)

    def _unpacked(self, name: str) -> Ints:
        small = self._part[f"{name}{self.order}"]
        values: Ints = small.astype(np.int32)
        values[small == _LARGE] = self._part[f"large_{name}{self.order}"]
        return values


def _packed(name: str, values: Ints) -> dict[str, NDArray[Any]]:
    """Return the values as bytes, and in a second array the few that are too large for a byte."""
    large = values[values >= _LARGE].astype(np.int32)
    return {name: np.minimum(values, _LARGE).astype(np.uint8), f"large_{name}": large}


def count_part(rows: Ints, weights: Ints | None, tokens: range, start: int, unknown: int) -> Part:
    """Count the n-grams of a part, given the longest n-gram that ends at each position of the text.

    `rows` has a column for each position: the history from its last token backwards, and then the predicted
    token. A history that reaches <s> is padded with <s>. `weights`, if given, says how many positions each
    column stands for.
    """
    rows, weights = merge_rows(rows, weights)
    order, part = len(rows), dict[str, NDArray[Any]]()
    # For each order: whether a row is long enough, the number of its history, and each history's first row.
    long_enough = [np.ones(len(weights), np.bool_), *(rows[:-2] != start)]
    histories: list[Ints] = [rows[0] - tokens.start]
    firsts: list[Ints] = [np.zeros(0, np.int64)]
    is_new, is_foreign = run_starts(rows[0]), rows[0] == unknown
    part["foreign2"] = histories[0][is_new & is_foreign]
    part |= _packed("endings2", np.ones(len(tokens), np.int32))
    for n in range(3, order + 1):
        is_new |= run_starts(rows[n - 2])
        is_foreign |= rows[n - 2] == unknown
        opens = is_new & long_enough[n - 2]
        histories.append(np.cumsum(opens, dtype=np.int32) - 1)
        firsts.append(np.flatnonzero(opens))
        part[f"foreign{n}"] = np.flatnonzero(is_foreign[firsts[-1]]).astype(np.int32)
        part |= _packed(f"endings{n}", np.bincount(histories[0][firsts[-1]], minlength=len(tokens)))

    bits = unknown.bit_length()
    longest = long_enough[-1]
    history, token, frequency = histories[-1][longest], rows[-1][longest], weights[longest]
    for n in range(order, 1, -1):
        size = len(firsts[n - 2]) if n > 2 else len(tokens)
        part |= _packed(f"followers{n}", np.bincount(history, minlength=size))
        part |= _packed(f"frequency{n}", frequency * (token != unknown))
        if n == 2:
            part["suffix2"] = token.astype(np.int32)
            break
        # The order below has this one's suffixes, and the n-grams that open a sentence.
        opening = np.flatnonzero(long_enough[n - 3] & ~long_enough[n - 2])
        shorter = histories[n - 3][firsts[n - 2]].take(history)
        keys = np.concatenate([shorter, histories[n - 3][opening]], dtype=np.int64) << bits
        keys, places = _numbered(keys | np.concatenate([token, rows[-1][opening]]))
        suffix = part[f"suffix{n}"] = places[: len(token)]
        frequency = np.bincount(places, np.concatenate([frequency, weights[opening]])).astype(np.int32)
        history, token = keys >> bits, keys & ((1 << bits) - 1)
        first = rows[n - 3][firsts[n - 3]].take(history) if n > 3 else history + tokens.start
        neighbours = np.bincount(suffix, minlength=len(keys))
        neighbours = np.where((first == start) | (first == unknown), frequency, neighbours)
        part |= _packed(f"neighbours{n - 1}", neighbours * (token != unknown))
    return part


def merge_rows(rows: Ints, weights: Ints | None) -> tuple[Ints, Ints]:
    """Return the distinct columns of `rows` in sorted order, each with its count or its summed weight."""
    if not rows.size:
        return rows, np.zeros(0, np.int32)
    # A column's tokens are packed into one key. A full key is replaced by its rank, which needs fewer bits.
    lowest = rows[0].min()
    keys, used = (rows[0] - lowest).astype(np.int64), int(rows[0].max() - lowest).bit_length()
    steps: list[tuple[Ints | None, int]] = []
    for row in rows[1:]:
        bits, table = int(row.max()).bit_length(), None
        if used + bits > _KEY_BITS:
            table, ranks = _numbered(keys)
            keys, used = ranks.astype(np.int64), len(table).bit_length()
        keys <<= bits
        keys |= row
        used += bits
        steps.append((table, bits))
    if weights is None:
        keys.sort()
        runs = np.flatnonzero(run_starts(keys))
        keys, totals = keys[runs], np.diff(runs, append=len(keys))
    else:
        keys, places = _numbered(keys)
        totals = np.bincount(places, weights)
    merged = np.empty((len(rows), len(keys)), np.int32)
    for row, (table, bits) in zip(merged[:0:-1], reversed(steps), strict=True):
        row[:] = keys & ((1 << bits) - 1)
        keys >>= bits
        keys = keys if table is None else table.take(keys)
    merged[0] = keys + lowest
    return merged, totals.astype(np.int32)


def _numbered(keys: Ints) -> tuple[Ints, Ints]:
    """Return the sorted distinct keys, and the index of each key among them."""
    ordered, origins = sort_keys(keys)
    is_new = run_starts(ordered)
    places = np.empty(len(keys), np.int32)
    places[origins] = np.cumsum(is_new, dtype=np.int32) - 1
    return ordered[is_new], places

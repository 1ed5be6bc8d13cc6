"""Array types, and the operations on flat arrays that n-gram models, lattices and taggers share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]


def offsets(lengths: Ints | Bools) -> Ints:
    """Return where consecutive runs of these lengths begin, and where the last ends: [2, 3] -> [0, 2, 5]."""
    result = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=result[1:])
    return result


def group_offsets(groups: Ints, size: int) -> Ints:
    """Return where each of `size` groups starts, and the last one ends, once `groups` is sorted."""
    return offsets(np.bincount(groups, minlength=size))


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Return several ranges end to end: starts [7, 2] with lengths [2, 3] -> [7, 8, 2, 3, 4]."""
    bounds = offsets(lengths)
    result = np.repeat(starts - bounds[:-1], lengths)
    result += np.arange(bounds[-1])
    return result


def spans(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Return two arrays: the index of the range that each item is in, and the items of `ranges`."""
    which = np.repeat(np.arange(len(lengths)), lengths)
    return which, np.arange(len(which)) + (starts - np.cumsum(lengths) + lengths)[which]


def sums(groups: Ints, values: Floats | Ints | Bools, size: int) -> Floats:
    """Return the total of the values in each of `size` groups."""
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def run_starts(ordered: NDArray[Any]) -> Bools:
    """Return a mask that is true for the first of each run of equal values."""
    result = np.ones(len(ordered), np.bool_)
    np.not_equal(ordered[1:], ordered[:-1], out=result[1:])
    return result


def ranks(groups: Ints) -> Ints:
    """Return each item's index within its run of equal values: [5, 5, 5, 8, 8] -> [0, 1, 2, 0, 1]."""
    index = np.arange(len(groups))
    return index - np.maximum.accumulate(np.where(run_starts(groups), index, 0))


def first_minima(values: Floats, starts: Ints) -> Ints:
    """Return the index of the first minimum in each of the non-empty segments that begin at `starts`."""
    least = np.repeat(np.minimum.reduceat(values, starts), np.diff(starts, append=len(values)))
    hits = np.flatnonzero(values == least)
    return hits[np.searchsorted(hits, starts)]


def stable_sort(values: Ints) -> tuple[Ints, Ints]:
    """Return 32-bit values in stable sorted order, and the original index of each.

    Sorting value and index as one 64-bit number is faster than `np.argsort`.
    """
    packed = np.empty((len(values), 2), "<i4")
    packed[:, 0], packed[:, 1] = np.arange(len(values), dtype=np.int32), values
    packed.view("<i8").ravel().sort()
    return packed[:, 1].copy(), packed[:, 0].copy()


def sort_keys(keys: Ints) -> tuple[Ints, Ints]:
    """Return keys of up to 64 bits in sorted order, and the original index of each.

    Equal keys come in any order.
    """
    bits = len(keys).bit_length()
    if keys.dtype != np.int64 or max(int(keys.max(initial=0)), -int(keys.min(initial=0))) >> (63 - bits):
        origins = np.argsort(keys)
        return keys.take(origins), origins
    # If the keys leave enough bits for their indices, sorting both as one number is three times as fast.
    packed = keys << bits
    packed |= np.arange(len(keys))
    packed.sort()
    return packed >> bits, packed & ((1 << bits) - 1)


def distinct(values: Ints) -> Ints:
    """Return the sorted distinct values. On millions of keys, sorting beats the hashing of `np.unique`."""
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]


def find(keys: Ints, queries: Ints) -> Ints:
    """Return the index of each query in the sorted `keys`, or -1 if it is not there."""
    result = np.full(len(queries), -1, np.int64)
    if len(keys):
        # Sorted queries make the binary searches hit the CPU cache, which saves more than the sort costs.
        is_sorted = (queries[1:] >= queries[:-1]).all()
        ordered, order = (queries, slice(None)) if is_sorted else sort_keys(queries)
        places = np.minimum(np.searchsorted(keys, ordered), len(keys) - 1)
        result[order] = np.where(keys[places] == ordered, places, -1)
    return result

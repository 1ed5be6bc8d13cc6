"""Reading and writing OpenFst's binary files as arrays. Its Python wrappers give only one arc at a time."""

import struct
from array import array
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from morphgrid.arrays import Bools, Ints, group_offsets, offsets, spans, stable_sort

Arcs = NDArray[np.void]
ARC = np.dtype([("ilabel", "<i4"), ("olabel", "<i4"), ("cost", "<f4"), ("target", "<i4")])
_STATE = np.dtype([("final", "<f4"), *((name, "<u4") for name in ("first", "arcs", "ilabel", "olabel"))])
"""A state of a const FST. `ilabel` and `olabel` count the arcs on which that label is epsilon."""
_SIZES = struct.Struct("<Qqqq")
"""The properties, the start state, and the numbers of states and arcs."""
_EXPANDED, _MUTABLE = 1, 2
_STATE_WORDS, _ARC_WORDS = 3, 4
"""In a vector FST, the 32-bit words of a state (its final cost and a 64-bit count of arcs) and of an arc."""
_STATES_AT_ONCE = 1 << 16


class Fst(NamedTuple):
    """An FST, with the source of each arc. A state that is not final has an infinite cost."""

    start: int
    finals: NDArray[np.floating[Any]]
    sources: Ints
    arcs: Arcs


class Part(NamedTuple):
    """Consecutive states, and their arcs in any order. `sources` count from the first of these states."""

    size: int
    sources: Ints
    arcs: Arcs


class ArcLists:
    """Arcs that can be looked up by their source."""

    def __init__(self, size: int, sources: Ints, arcs: Arcs) -> None:
        self.order = stable_sort(sources)[1]
        """The original index of each of the sorted `arcs`."""
        self.arcs = arcs.take(self.order)
        self.bounds = group_offsets(sources, size)

    def places(self, states: Ints) -> tuple[Ints, Ints]:
        """Return two indices for each arc that leaves these states: into `states`, and into `self.arcs`."""
        firsts = self.bounds[states]
        return spans(firsts, self.bounds[states + 1] - firsts)

    def of(self, states: Ints) -> tuple[Ints, Arcs]:
        """Return the arcs that leave these states, as two arrays: indices into `states`, and the arcs."""
        which, places = self.places(states)
        return which, self.arcs.take(places)


def make_arcs(ilabel: ArrayLike, olabel: ArrayLike, cost: ArrayLike, target: Ints) -> Arcs:
    """Return an arc for each target."""
    arcs = np.empty(len(target), ARC)
    arcs["ilabel"], arcs["olabel"], arcs["cost"], arcs["target"] = ilabel, olabel, cost, target
    return arcs


def joined(size: int, pieces: Iterable[tuple[Ints, Arcs]]) -> Part:
    """Join several pairs of sources and arcs into one `Part` of `size` states."""
    sources, arcs = zip((np.empty(0, np.int32), np.empty(0, ARC)), *pieces, strict=True)
    return Part(size, np.concatenate(sources, dtype=np.int32), np.concatenate(arcs))


def read_fst(path: Path) -> Fst:
    """Read an FST of type vector, which Kaldi's programs write. Anything else raises ValueError."""
    data, expected = path.read_bytes(), _header_start(b"vector")
    if not data.startswith(expected):
        raise ValueError(f"{path} is not an FST of type vector without symbol tables")
    _, start, _, _ = _SIZES.unpack_from(data, len(expected))
    words = np.frombuffer(data[len(expected) + _SIZES.size :], np.int32)
    del data
    found, place, view, end = array("q"), 0, words.data, len(words)
    while place < end - 1:
        found.append(place)
        place += _STATE_WORDS + _ARC_WORDS * view[place + 1]
    if place != end:
        raise ValueError(f"{path} is cut short")
    places = np.frombuffer(found, np.int64)
    sources = np.repeat(np.arange(len(places), dtype=np.int32), words[places + 1])
    return Fst(start, words[places].view(np.float32), sources, words[_arc_mask(places, end)].view(ARC))


def write_fst(path: Path, fst: Fst) -> None:
    """Write an FST of type vector, with each state's arcs sorted by output label."""
    order = np.argsort(fst.sources.astype(np.int64) << 32 | fst.arcs["olabel"], kind="stable")
    firsts = group_offsets(fst.sources, size := len(fst.finals))
    with path.open("wb") as file:
        file.write(_header_start(b"vector") + _SIZES.pack(_EXPANDED | _MUTABLE, fst.start, size, 0))
        for state in range(0, size, _STATES_AT_ONCE):
            first_arcs, finals = firsts[state:][: _STATES_AT_ONCE + 1], fst.finals[state:][:_STATES_AT_ONCE]
            bounds = offsets(_STATE_WORDS + _ARC_WORDS * (counts := np.diff(first_arcs)))
            places, words = bounds[:-1], np.zeros(bounds[-1], np.int32)
            words[places], words[places + 1] = finals.astype(np.float32).view(np.int32), counts
            words[_arc_mask(places, len(words))] = fst.arcs.take(order[first_arcs[0] : first_arcs[-1]]).view(
                np.int32
            )
            file.write(words.data)


def write_const_fst(path: Path, size: int, start: int, final: int, parts: Iterable[Part]) -> None:
    """Write an FST of type const with `size` states, of which one is final.

    Only one part is in memory at a time.
    """
    header = len(_header_start(b"const")) + _SIZES.size
    done = total = 0
    with path.open("wb") as file:
        for part in parts:
            states = np.empty(part.size, _STATE)
            states["final"] = np.where(np.arange(done, done + part.size) == final, 0, np.inf)
            states["arcs"] = np.bincount(part.sources, minlength=part.size)
            states["first"] = total + offsets(states["arcs"])[:-1]
            for label in ("ilabel", "olabel"):
                states[label] = np.bincount(part.sources[part.arcs[label] == 0], minlength=part.size)
            file.seek(header + done * _STATE.itemsize)
            file.write(states.data)
            file.seek(header + size * _STATE.itemsize + total * ARC.itemsize)
            file.write(part.arcs.take(stable_sort(part.sources)[1]).data)
            done, total = done + part.size, total + len(part.arcs)
        assert done == size
        file.seek(0)
        file.write(_header_start(b"const") + _SIZES.pack(_EXPANDED, start, size, total))


def _header_start(name: bytes) -> bytes:
    """Return a header's start: the magic number, the types of FST and arc, the version, and no symbols."""
    return struct.pack(f"<ii{len(name)}si8sii", 2125659606, len(name), name, 8, b"standard", 2, 0)


def _arc_mask(states: Ints, size: int) -> Bools:
    """Return a mask of the 32-bit words of a vector FST that belong to arcs, given where its states begin."""
    result = np.ones(size, np.bool_)
    for word in range(_STATE_WORDS):
        result[states + word] = False
    return result

"""The places at which a phone's HMM can begin.

A triphone is known only once its right neighbour is, so the HMMs lag one phone behind lexicon ∘ grammar.
An *entry* is a state of that FST, with the phone that led there and the class of the phone before it.
Phone 0 is the start or the end of the utterance, and has no HMM.
"""

import numpy as np

from morphgrid.arrays import Bools, Ints, distinct, find, group_offsets, spans, stable_sort
from morphgrid.fst_arrays import ArcLists, Arcs, Fst, make_arcs


class Entries:
    """All entries that can be reached, numbered in the order of their phone, state and left class."""

    def __init__(self, fst: Fst, left_classes: Ints) -> None:
        """`left_classes` has a row for each centre phone, and a column for each phone on its left."""
        self._left_classes, self._width = left_classes, len(left_classes)
        self._size = len(fst.finals) + 1
        # A final cost becomes an arc of phone 0, to one new last state.
        ends = np.flatnonzero(np.isfinite(fst.finals))
        last_arcs = make_arcs(0, 0, fst.finals[ends], np.full(len(ends), self._size - 1))
        is_phone = fst.arcs["ilabel"] != 0
        self.epsilons = ArcLists(self._size, fst.sources[~is_phone], fst.arcs[~is_phone])
        self.phones = ArcLists(
            self._size,
            np.concatenate([fst.sources[is_phone], ends]),
            np.concatenate([fst.arcs[is_phone], last_arcs]),
        )
        self._keys = self._reachable(fst.start)
        self.bounds = np.searchsorted(self._keys, self._key(np.arange(self._width + 1), 0, 0))
        """Where each phone's entries begin."""
        self.start, self.end = np.searchsorted(
            self._keys, self._key(0, np.array([fst.start, self._size - 1]), 0)
        )

    def __len__(self) -> int:
        return len(self._keys)

    def of_phone(self, phone: int) -> tuple[Ints, Ints]:
        """Return the state and the left class of each of a phone's entries."""
        keys = self._keys[self.bounds[phone] : self.bounds[phone + 1]]
        return np.divmod(keys - self._key(phone, 0, 0), self._width)

    def after(self, phone: int, arcs: Arcs) -> Ints:
        """Return the entry to which each of these phone arcs leads, once the HMM of `phone` has ended."""
        following = arcs["ilabel"]
        return self.numbers(following, arcs["target"], self._left_classes[following, phone])

    def numbers(self, phones: Ints | int, states: Ints, left_classes: Ints) -> Ints:
        """Return the numbers of these entries."""
        return find(self._keys, self._key(phones, states, left_classes))

    def at(self, states: Bools) -> Bools:
        """Mark the entries of the marked states."""
        return states[self._keys // self._width % self._size]

    def _key(self, phone: Ints | int, state: Ints | int, left_class: Ints | int) -> Ints:
        place = np.asarray(phone, np.int64) * self._size + state
        return np.asarray(place * self._width + left_class, np.int64)

    def _reachable(self, start: int) -> Ints:
        arcs, first = self.phones.arcs, self._key(0, np.array([start]), 0)
        sources = np.repeat(np.arange(self._size, dtype=np.int32), np.diff(self.phones.bounds))
        arrivals = self._closure(np.concatenate([first, self._key(0, arcs["target"], arcs["ilabel"])]))
        states, lefts = np.divmod(arrivals, self._width)
        bounds, keys = group_offsets(states, self._size), []
        by_phone = np.split(stable_sort(arcs["ilabel"])[1], group_offsets(arcs["ilabel"], self._width)[1:-1])
        for phone, phone_arcs in enumerate(by_phone):
            begins = bounds[sources[phone_arcs]]
            which, places = spans(begins, bounds[sources[phone_arcs] + 1] - begins)
            found = self._key(0, arcs["target"][phone_arcs][which], self._left_classes[phone][lefts[places]])
            keys.append(self._closure(found if phone else np.append(found, first)) + self._key(phone, 0, 0))
        return np.concatenate(keys)

    def _closure(self, keys: Ints) -> Ints:
        """Return these keys of a state and a phone, sorted, with all that epsilons lead to from them."""
        keys = new = distinct(keys)
        while len(new):
            states, carried = np.divmod(new, self._width)
            which, arcs = self.epsilons.of(states)
            new = distinct(self._key(0, arcs["target"], carried[which]))
            new = new[find(keys, new) < 0]
            keys = np.sort(np.concatenate([keys, new]))
        return keys
